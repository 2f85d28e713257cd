// One scrape's samples, gathered in any order and written in Prometheus's text format.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

namespace wary {

// A histogram of seconds. A plain value, so that a scrape can copy it and let go of the lock.
struct Durations {
  // 1/60 and 1/30 are a game's frames.
  static constexpr std::array kBounds = {
      0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.0167,
      0.0333,  0.05,   0.1,   0.25,  1.0,   10.0,  std::numeric_limits<double>::infinity()};

  void add(double seconds) {
    ++counts[std::lower_bound(kBounds.begin(), kBounds.end(), seconds) - kBounds.begin()];
    sum += seconds;
  }

  std::array<std::uint64_t, kBounds.size()> counts{};
  double sum = 0;
};

class Exposition {
 public:
  using Labels = std::vector<prometheus::ClientMetric::Label>;

  void counter(const char* name, const char* help, double value, const Labels& labels = {}) {
    add(name, help, prometheus::MetricType::Counter, labels).counter.value = value;
  }

  void gauge(const char* name, const char* help, double value, const Labels& labels = {}) {
    add(name, help, prometheus::MetricType::Gauge, labels).gauge.value = value;
  }

  void histogram(const char* name, const char* help, const Durations& times, const Labels& labels) {
    auto& histogram = add(name, help, prometheus::MetricType::Histogram, labels).histogram;
    histogram.sample_sum = times.sum;
    for (std::size_t i = 0; i < times.counts.size(); ++i) {
      histogram.sample_count += times.counts[i];
      histogram.bucket.push_back({histogram.sample_count, Durations::kBounds[i]});
    }
  }

  std::string text() const { return prometheus::TextSerializer().Serialize(families_); }

 private:
  prometheus::ClientMetric& add(std::string_view name, const char* help,
                                prometheus::MetricType type, const Labels& labels) {
    auto family = std::find_if(families_.begin(), families_.end(),
                               [&](const auto& each) { return each.name == name; });
    if (family == families_.end()) {
      family = families_.insert(family, {std::string(name), help, type, {}});
    }
    family->metric.emplace_back().label = labels;
    return family->metric.back();
  }

  std::vector<prometheus::MetricFamily> families_;
};

}  // namespace wary
