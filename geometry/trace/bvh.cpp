#include "geometry/trace/bvh.h"

#include <array>
#include <atomic>
#include <new>
#include <stdexcept>
#include <string>

#include <tbb/task_arena.h>

#if WARY_EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "geometry/trace/level.h"

namespace wary {
namespace {

std::atomic<std::ptrdiff_t> held_bytes{0};

RTCDevice device() {
  // Never released: a level may outlive any static destructor.
  static RTCDevice shared = [] {
    RTCDevice created = rtcNewDevice(nullptr);
    if (created == nullptr) throw std::runtime_error("Embree does not run on this processor");
    if (rtcGetDeviceProperty(created, RTC_DEVICE_PROPERTY_RAY_MASK_SUPPORTED) == 0) {
      throw std::runtime_error("this Embree was built without ray masks (EMBREE_RAY_MASK)");
    }
    const auto account = [](void*, ssize_t bytes, bool) {
      held_bytes += bytes;
      return true;
    };
    rtcSetDeviceMemoryMonitorFunction(created, account, nullptr);
    return created;
  }();
  return shared;
}

constexpr unsigned mask_of(Channel channel) { return 1U << static_cast<unsigned>(channel); }

unsigned mask_of(Surface surface) {
  if (surface.sky) return surface.walk_through ? 0 : mask_of(Channel::kMovement);
  unsigned mask = mask_of(Channel::kAllButSky);
  if (!surface.see_through) mask |= mask_of(Channel::kSight);
  if (!surface.walk_through) mask |= mask_of(Channel::kMovement) | mask_of(Channel::kSolid);
  return mask;
}

// Calls one of Embree's trace functions: version 3 takes a context before the rays, version 4
// optional arguments after them.
template <class Function, class Rays, class... Leading>
void trace(Function function, Rays& rays, Leading... leading) {
#if WARY_EMBREE_MAJOR >= 4
  function(leading..., &rays, nullptr);
#else
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  function(leading..., &context, &rays);
#endif
}

bool has_length(const Segment& ray) { return length_squared(ray.end - ray.start) > 1e-24F; }

// The direction spans the whole segment, so that distances along it are fractions.
RTCRay embree_ray(const Segment& ray, Channel channel, float from, float to) {
  const Vec3 span = ray.end - ray.start;
  return {ray.start.x, ray.start.y, ray.start.z,      from, span.x, span.y, span.z,
          0,           to,          mask_of(channel), 0,    0};
}

constexpr std::size_t kStream = 256;  // Rays.

// Version 3 sorts a stream of rays by direction, which saves a fifth; version 4 has no streams.
void trace_occlusion(RTCScene scene, std::span<RTCRay> rays) {
#if WARY_EMBREE_MAJOR >= 4
  for (RTCRay& ray : rays) rtcOccluded1(scene, &ray, nullptr);
#else
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcOccluded1M(scene, &context, rays.data(), rays.size(), sizeof(RTCRay));
#endif
}

using Occupied = std::array<int, Bvh::kPacket>;  // -1: the lane holds a ray.

void set_lane(RTCRay16& packet, std::size_t lane, const Segment& ray, Channel channel, float to) {
  packet.org_x[lane] = ray.start.x;
  packet.org_y[lane] = ray.start.y;
  packet.org_z[lane] = ray.start.z;
  packet.dir_x[lane] = ray.end.x - ray.start.x;
  packet.dir_y[lane] = ray.end.y - ray.start.y;
  packet.dir_z[lane] = ray.end.z - ray.start.z;
  packet.tfar[lane] = to;
  packet.mask[lane] = mask_of(channel);
}

std::uint32_t outermost(unsigned instance, unsigned geometry) {
  return instance != RTC_INVALID_GEOMETRY_ID ? instance : geometry;
}

}  // namespace

std::size_t bvh_bytes() { return static_cast<std::size_t>(held_bytes.load()); }

Bvh::Bvh(Use use) : scene_(rtcNewScene(device())) {
  // Without ROBUST, rays slip between triangles that share an edge.
  const int flags = RTC_SCENE_FLAG_ROBUST | (use == Use::kBuiltOnce ? 0 : RTC_SCENE_FLAG_DYNAMIC);
  rtcSetSceneFlags(scene_, static_cast<RTCSceneFlags>(flags));
}

Bvh::~Bvh() { rtcReleaseScene(scene_); }

void Bvh::add_spare_vertex(Mesh& mesh) {
  mesh.vertices.reserve(mesh.vertices.size() + 1);
  mesh.vertices.push_back(mesh.vertices.empty() ? Vec3(0) : mesh.vertices.back());
  mesh.vertices.shrink_to_fit();
}

void Bvh::add(std::uint32_t id, const Mesh& mesh) {
  if (mesh.indices.empty()) return;
  RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE);
  rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                             mesh.vertices.data(), 0, sizeof(Vec3), mesh.vertices.size() - 1);
  rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                             mesh.indices.data(), 0, 3 * sizeof(std::uint32_t),
                             mesh.triangle_count());
  rtcSetGeometryMask(geometry, mask_of(mesh.surface));
  rtcCommitGeometry(geometry);
  rtcAttachGeometryByID(scene_, geometry, id);
  rtcReleaseGeometry(geometry);
  ++count_;
}

void Bvh::place(std::uint32_t id, const Bvh& prefab, Surface surface, const Transform& transform) {
  if (id >= placed_.size()) placed_.resize(id + 1);
  if (placed_[id] != &prefab) {
    remove(id);
    if (prefab.empty()) return;
    RTCGeometry added = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_INSTANCE);
    rtcSetGeometryInstancedScene(added, prefab.scene_);
    rtcSetGeometryMask(added, mask_of(surface));
    rtcAttachGeometryByID(scene_, added, id);
    rtcReleaseGeometry(added);
    placed_[id] = &prefab;
    ++count_;
  }
  const std::array columns{transform.linear[0], transform.linear[1], transform.linear[2],
                           transform.offset};
  RTCGeometry instance = rtcGetGeometry(scene_, id);
  rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, columns.data());
  rtcCommitGeometry(instance);
}

void Bvh::remove(std::uint32_t id) {
  if (id >= placed_.size() || placed_[id] == nullptr) return;
  rtcDetachGeometry(scene_, id);
  placed_[id] = nullptr;
  --count_;
}

void Bvh::commit() {
  thread_local tbb::task_arena alone(1);
  alone.execute([this] { rtcCommitScene(scene_); });
  const RTCError error = rtcGetDeviceError(device());
  if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
  if (error != RTC_ERROR_NONE) {
    throw std::runtime_error("Embree could not build a BVH: error " + std::to_string(error));
  }
}

bool Bvh::blocked(const Segment& ray, Channel channel) const {
  if (empty() || !has_length(ray)) return false;
  RTCRay query = embree_ray(ray, channel, 0, 1);
  trace(rtcOccluded1, query, scene_);
  return query.tfar < 0;
}

bool Bvh::find_nearer(const Segment& ray, Channel channel, Nearest& nearest, float from) const {
  if (empty() || !has_length(ray)) return false;
  RTCRayHit query{embree_ray(ray, channel, from, nearest.fraction), {}};
  query.hit.geomID = query.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
  trace(rtcIntersect1, query, scene_);
  if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return false;
  nearest = {query.ray.tfar,
             outermost(query.hit.instID[0], query.hit.geomID),
             {query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z},
             query.hit.primID};
  return true;
}

void Bvh::block(std::span<const Segment> rays, Channel channel, std::span<bool> blocked) const {
  if (empty()) return;
  std::array<RTCRay, kStream> stream;
  std::array<std::uint32_t, kStream> places;  // In `rays`.
  for (std::size_t next = 0; next < rays.size();) {
    std::size_t count = 0;
    for (; next < rays.size() && count < kStream; ++next) {
      stream[count] = embree_ray(rays[next], channel, 0, 1);
      places[count] = next;
      count += !blocked[next] && has_length(rays[next]) ? 1 : 0;
    }
    trace_occlusion(scene_, std::span(stream).first(count));
    for (std::size_t i = 0; i < count; ++i) blocked[places[i]] = stream[i].tfar < 0;
  }
}

unsigned Bvh::find_nearer(std::span<const Segment> rays, Channel channel,
                          std::span<Nearest> nearest) const {
  if (empty()) return 0;
  alignas(64) Occupied lanes{};
  RTCRayHit16 packet{};
  RTCHit16& hit = packet.hit;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    lanes[i] = has_length(rays[i]) ? -1 : 0;
    set_lane(packet.ray, i, rays[i], channel, nearest[i].fraction);
    hit.geomID[i] = hit.instID[0][i] = RTC_INVALID_GEOMETRY_ID;
  }
  trace(rtcIntersect16, packet, lanes.data(), scene_);
  unsigned found = 0;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    if (hit.geomID[i] == RTC_INVALID_GEOMETRY_ID) continue;
    found |= 1U << i;
    nearest[i] = {packet.ray.tfar[i],
                  outermost(hit.instID[0][i], hit.geomID[i]),
                  {hit.Ng_x[i], hit.Ng_y[i], hit.Ng_z[i]}};
  }
  return found;
}

}  // namespace wary
