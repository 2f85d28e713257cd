#include "geometry/import/gltf/draco.h"

#include <draco/compression/decode.h>

#include "geometry/import/input.h"

namespace wary::importer::gltf {

Shape decode_draco(std::string_view bytes, std::size_t position_id, bool normalized) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) fail("damaged Draco data: {}", decoded.status().error_msg_string());
  const std::unique_ptr<draco::Mesh> mesh = std::move(decoded).value();
  const int attribute = mesh->GetAttributeIdByUniqueId(static_cast<std::uint32_t>(position_id));
  if (attribute < 0) fail("the Draco data has no positions");
  draco::PointAttribute& positions = *mesh->attribute(attribute);
  positions.set_normalized(normalized);  // glTF's accessor has the last word.

  Shape shape;
  for (draco::PointIndex point(0); point < mesh->num_points(); ++point) {
    const draco::AttributeValueIndex value = positions.mapped_index(point);
    std::array<float, 3> at{};
    if (value.value() >= positions.size() || !positions.ConvertValue<float, 3>(value, at.data())) {
      fail("damaged Draco data: a position is missing");
    }
    shape.vertices.emplace_back(at[0], at[1], at[2]);
  }
  for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
    for (const draco::PointIndex& corner : mesh->face(face)) {
      if (corner >= mesh->num_points()) fail("damaged Draco data: a face has no vertex");
      shape.indices.push_back(corner.value());
    }
  }
  return shape;
}

}  // namespace wary::importer::gltf
