// FBX scenes made in code, and written in both of the format's forms.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace wary::test {

class FbxSketch {
 public:
  using Numbers = std::vector<double>;
  struct Record {
    std::string name;
    std::vector<std::variant<std::int64_t, double, std::string, Numbers>> values;
    std::vector<Record> children;
  };
  using Id = std::int64_t;
  using Properties = std::vector<std::pair<std::string, Numbers>>;

  static constexpr Id kRoot = 0;

  // Each returns the new object, which it has linked to `owner`.
  Id add(Id owner, const std::string& type, const std::string& name, const std::string& kind,
         std::vector<Record> fields = {});
  Id model(Id owner, const std::string& name, const Properties& properties = {},
           const std::string& kind = "Mesh");
  // The triangle (1, 0, 0), (0, 1, 0), (0, 0, 1).
  Id triangle(Id owner);
  void link(Id member, Id owner);

  Properties model_template;

  // Y is up, and the unit is the metre.
  std::string text() const;
  std::string binary(std::uint32_t version) const;

 private:
  std::vector<Record> sections() const;

  std::vector<Record> objects_;
  std::vector<Record> links_;
};

}  // namespace wary::test
