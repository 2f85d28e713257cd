#include "tests/bench/peers.h"

#include <BulletCollision/CollisionDispatch/btCollisionWorld.h>
#include <BulletCollision/CollisionShapes/btBvhTriangleMeshShape.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btTriangleIndexVertexArray.h>
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>

#if WARY_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace wary::bench {
namespace {

bool stops(const Surface& surface, Channel channel) {
  if (channel == Channel::kMovement) return !surface.walk_through;
  if (channel == Channel::kSolid) return !surface.walk_through && !surface.sky;
  if (channel == Channel::kSight) return !surface.see_through && !surface.sky;
  return !surface.sky;
}

btVector3 to_bullet(Vec3 v) { return {v.x, v.y, v.z}; }

// With `any`, the first hit rules out all the triangles after it. Bullet cannot stop its walk.
struct RayCallback : btTriangleRaycastCallback {
  RayCallback(const Segment& ray, bool any_hit)
      : btTriangleRaycastCallback(to_bullet(ray.start), to_bullet(ray.end)), any(any_hit) {}

  void processTriangle(btVector3* triangle, int part, int index) override {
    if (m_hitFraction > 0) btTriangleRaycastCallback::processTriangle(triangle, part, index);
  }
  btScalar reportHit(const btVector3&, btScalar fraction, int, int) override {
    return any ? 0 : fraction;
  }

  bool any;
};

RTCDevice embree_device() {
  static RTCDevice device = rtcNewDevice(nullptr);
  return device;
}

RTCRay to_embree(const Segment& ray) {
  const Vec3 span = ray.end - ray.start;
  return {ray.start.x, ray.start.y, ray.start.z, 0, span.x, span.y, span.z, 0, 1, ~0U, 0, 0};
}

template <class Function, class Query>
void embree_trace(Function function, RTCScene scene, Query& query) {
#if WARY_EMBREE_MAJOR >= 4
  function(scene, &query, nullptr);
#else
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  function(scene, &context, &query);
#endif
}

}  // namespace

Mesh flattened(const LevelData& level, std::optional<Channel> channel) {
  Mesh flat;
  for_each_placed(level, [&](const Mesh& mesh, const Part* part) {
    if (channel && !stops(mesh.surface, *channel)) return;
    const std::uint32_t first = flat.vertices.size();
    const Transform place = part != nullptr ? part->transform : Transform{};
    for (const Vec3 vertex : mesh.vertices) flat.vertices.push_back(place(vertex));
    for (const std::uint32_t index : mesh.indices) flat.indices.push_back(first + index);
  });
  flat.vertices.emplace_back(0);
  return flat;
}

struct BulletMesh::State {
  State(Mesh triangles, bool quantized)
      : mesh(std::move(triangles)),
        array(mesh.triangle_count(), reinterpret_cast<int*>(mesh.indices.data()), 3 * sizeof(int),
              mesh.vertices.size(), &mesh.vertices[0].x, sizeof(Vec3)),
        shape(&array, quantized) {
    object.setCollisionShape(&shape);
  }

  bool cast(const Segment& ray, bool any_hit) {
    RayCallback callback(ray, any_hit);
    shape.performRaycast(&callback, callback.m_from, callback.m_to);
    return callback.m_hitFraction < 1;
  }

  Mesh mesh;
  btTriangleIndexVertexArray array;
  btBvhTriangleMeshShape shape;
  btCollisionObject object;
};

BulletMesh::BulletMesh(Mesh mesh, bool quantized)
    : state_(std::make_unique<State>(std::move(mesh), quantized)) {}

BulletMesh::~BulletMesh() = default;

bool BulletMesh::blocked(const Segment& ray) const { return state_->cast(ray, true); }
bool BulletMesh::raycast(const Segment& ray) const { return state_->cast(ray, false); }

bool BulletMesh::sweep(const Capsule& capsule, const Segment& path) const {
  const btCapsuleShape shape(capsule.radius, capsule.height - 2 * capsule.radius);
  const auto centred_over = [&](Vec3 feet) {
    return btTransform(btMatrix3x3::getIdentity(), to_bullet(feet + kUp * (capsule.height / 2)));
  };
  const btTransform from = centred_over(path.start);
  const btTransform to = centred_over(path.end);
  btCollisionWorld::ClosestConvexResultCallback result(from.getOrigin(), to.getOrigin());
  btCollisionWorld::objectQuerySingle(&shape, from, to, &state_->object, &state_->shape,
                                      btTransform::getIdentity(), result, 0);
  return result.hasHit();
}

struct EmbreeMesh::State {
  RTCScene scene = rtcNewScene(embree_device());
};

EmbreeMesh::EmbreeMesh(const Mesh& mesh) : state_(std::make_unique<State>()) {
  rtcSetSceneFlags(state_->scene, RTC_SCENE_FLAG_ROBUST);
  RTCGeometry geometry = rtcNewGeometry(embree_device(), RTC_GEOMETRY_TYPE_TRIANGLE);
  rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                             mesh.vertices.data(), 0, sizeof(Vec3), mesh.vertices.size() - 1);
  rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                             mesh.indices.data(), 0, 3 * sizeof(std::uint32_t),
                             mesh.triangle_count());
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(state_->scene, geometry);
  rtcReleaseGeometry(geometry);
}

EmbreeMesh::~EmbreeMesh() { rtcReleaseScene(state_->scene); }

void EmbreeMesh::build() { rtcCommitScene(state_->scene); }

bool EmbreeMesh::blocked(const Segment& ray) const {
  RTCRay query = to_embree(ray);
  embree_trace(rtcOccluded1, state_->scene, query);
  return query.tfar < 0;
}

bool EmbreeMesh::raycast(const Segment& ray) const {
  RTCRayHit query{to_embree(ray), {}};
  query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
  embree_trace(rtcIntersect1, state_->scene, query);
  return query.hit.geomID != RTC_INVALID_GEOMETRY_ID;
}

}  // namespace wary::bench
