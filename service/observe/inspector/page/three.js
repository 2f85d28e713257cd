// three.js, which the build takes from the system's package.
export * from "./three/build/three.module.js";
export { MapControls } from "./three/examples/jsm/controls/OrbitControls.js";
