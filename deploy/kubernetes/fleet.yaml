# An Agones Fleet in which each game server has its own Wary. Set the two images.
# Agones's own sidecar takes ports 8080, 9357 and 9358 in the pod.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: game
spec:
  replicas: 2
  template:
    spec:
      container: game  # The one whose health Agones follows. Wary can restart under a live match.
      ports:
        - {name: game, portPolicy: Dynamic, containerPort: 7777, protocol: UDP}
      template:
        spec:
          # A Service called wary would otherwise set WARY_* variables of its own.
          enableServiceLinks: false
          initContainers:
            - name: wary
              image: registry.example.com/wary:0.1.0
              restartPolicy: Always  # Makes it a sidecar: up before the game, and stopped after it.
              env:
                # The pod's containers share a loopback, and nothing else can reach it.
                - {name: WARY_LISTEN, value: "127.0.0.1:7451"}
                - {name: WARY_HTTP, value: "127.0.0.1:7452"}
                - {name: WARY_METRICS, value: "0.0.0.0:7453"}
                - {name: WARY_LOG_FORMAT, value: json}
                - {name: WARY_MAX_MEMORY_MIB, value: "1536"}  # Three quarters of the limit below.
              ports:
                - {name: wary-metrics, containerPort: 7453}
              # Other kinds of probe dial the pod's address, where the API does not listen.
              startupProbe:
                exec: {command: [wary, health]}
                periodSeconds: 1
                timeoutSeconds: 3
                failureThreshold: 60
              livenessProbe:
                exec: {command: [wary, health]}
                periodSeconds: 5
                timeoutSeconds: 3
                failureThreshold: 3
              resources:  # The server starts a thread for each CPU of its limit.
                requests: {cpu: "2", memory: 2Gi}
                limits: {cpu: "2", memory: 2Gi}
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
              # Agones hides the pod's token for the Kubernetes API only from the game.
              volumeMounts:
                - name: wary-no-token
                  mountPath: /var/run/secrets/kubernetes.io/serviceaccount
                  readOnly: true
          volumes:
            - {name: wary-no-token, emptyDir: {}}
          containers:
            - name: game  # Dials 127.0.0.1:7451, or http://127.0.0.1:7452.
              image: registry.example.com/game:1.0
