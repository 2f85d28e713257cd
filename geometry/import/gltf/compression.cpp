#include "geometry/import/gltf/compression.h"

#include <array>

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include "geometry/import/input.h"
#include "geometry/import/text.h"

namespace wary::importer::gltf {
namespace {

using Decoder = decltype(&meshopt_decodeVertexBuffer);

// meshoptimizer asserts on a stride or count that does not suit the mode or the filter.
Decoder meshopt_decoder(const std::string& mode, std::size_t count, std::size_t stride) {
  const bool of_indices = stride == 2 || stride == 4;
  if (mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0) {
    return meshopt_decodeVertexBuffer;
  }
  if (mode == "TRIANGLES" && of_indices && count % 3 == 0) return meshopt_decodeIndexBuffer;
  if (mode == "INDICES" && of_indices) return meshopt_decodeIndexSequence;
  fail("{} has no mode {} for {} elements of {} bytes", kMeshopt, excerpt(mode), count, stride);
}

auto meshopt_filter(const std::string& filter, std::size_t stride) {
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) return meshopt_decodeFilterOct;
  if (filter == "QUATERNION" && stride == 8) return meshopt_decodeFilterQuat;
  if (filter == "EXPONENTIAL" && stride % 4 == 0) return meshopt_decodeFilterExp;
  fail("{} has no filter {} for elements of {} bytes", kMeshopt, excerpt(filter), stride);
}

}  // namespace

DracoMesh::DracoMesh(std::string_view bytes) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) fail("damaged Draco data: {}", decoded.status().error_msg_string());
  mesh_ = std::move(decoded).value();
}

std::vector<double> DracoMesh::attribute(std::size_t id, std::size_t width, bool normalized) const {
  const int number = mesh_->GetAttributeIdByUniqueId(static_cast<std::uint32_t>(id));
  if (number < 0) fail("the Draco data has no attribute {}", id);
  draco::PointAttribute& source = *mesh_->attribute(number);
  source.set_normalized(normalized);  // glTF's accessor has the last word.
  std::vector<double> values;
  for (draco::PointIndex point(0); point < mesh_->num_points(); ++point) {
    const draco::AttributeValueIndex place = source.mapped_index(point);
    std::array<float, 4> value{};
    if (place.value() >= source.size() || !source.ConvertValue<float, 4>(place, value.data())) {
      fail("damaged Draco data: a vertex has no value");
    }
    values.insert(values.end(), value.begin(), value.begin() + width);
  }
  return values;
}

std::vector<std::uint32_t> DracoMesh::corners() const {
  std::vector<std::uint32_t> corners;
  for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh_->face(face)) {
      if (corner >= mesh_->num_points()) fail("damaged Draco data: a face has no vertex");
      corners.push_back(corner.value());
    }
  }
  return corners;
}

std::string decode_meshopt(std::string_view bytes, const Json& layout) {
  constexpr std::size_t kBestRatio = 64;  // The codec spends at least two bits on sixteen bytes.
  const std::size_t count = required_whole(layout, "count");
  const std::size_t stride = required_whole(layout, "byteStride");
  const auto decode = meshopt_decoder(text(layout, "mode"), count, stride);
  if (count * stride > kBestRatio * bytes.size()) fail("damaged {} data: too short", kMeshopt);
  std::string decoded(count * stride, '\0');
  const auto* source = reinterpret_cast<const unsigned char*>(bytes.data());
  if (decode(decoded.data(), count, stride, source, bytes.size()) != 0) {
    fail("damaged {} data", kMeshopt);
  }
  if (const std::string filter = text(layout, "filter"); !filter.empty() && filter != "NONE") {
    meshopt_filter(filter, stride)(decoded.data(), count, stride);
  }
  return decoded;
}

}  // namespace wary::importer::gltf
