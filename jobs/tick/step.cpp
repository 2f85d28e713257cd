// The step phase: each mover rides, drifts and steers through the tick, a moment at a time.
#include "geometry/trace/sweep.h"
#include "jobs/steering/company.h"
#include "jobs/steering/sphere_average.h"
#include "jobs/tick/phases.h"
#include "jobs/tick/stranding.h"
#include "jobs/world/parallel.h"

namespace wary {
namespace {

// Steps never wait for the budget, so an NPC that has traced this much loses the rest of its tick.
constexpr std::uint64_t kMostTraces = 32'768;
constexpr float kFallSpeed = 10;  // Metres a second.
// Knocked back faster than this share of its own speed, an NPC cannot steer.
constexpr float kStunningShare = 0.25F;

MoveState state_after(Outcome outcome, MoveState moving) {
  switch (outcome) {
    case Outcome::kDetouring:
      return MoveState::kDetouring;
    case Outcome::kBlocked:
      return MoveState::kBlocked;
    default:
      return moving;
  }
}

// Whether the game has sent its last move back, as nearly as the game's own frame lets it.
bool is_echo(const Npc& npc, const Mover& mover) {
  const Frame& frame = npc.world.scene.level().game_frame();
  return mover.move_row != Mover::kNoMove &&
         (npc.feet == mover.advised || npc.feet == frame.point_in(frame.point_out(mover.advised)));
}

// One mover's way through one tick.
class MoverStep {
 public:
  MoverStep(const Npc& npc, Mover& mover, const Intent& intent, Tracer& tracer, Footwork* footwork,
            Company* company, float seconds)
      : npc_(npc),
        mover_(mover),
        intent_(intent),
        company_(company),
        seconds_(seconds),
        legs_(tracer, npc.body,
              company != nullptr ? company->bystanders()
                                 : bystanders_of(npc.world, npc.slot, reach()),
              footwork),
        feet_(npc.feet) {
    if (!is_echo(npc, mover)) {
      mover.rounded_off = Vec3(0);
    } else {
      feet_ = mover.advised;
    }
  }

  // Where its own move began.
  Vec3 start() const { return start_; }

  // `pending` is what the game has yet to show of earlier moves.
  std::optional<Move> run(Vec3 pending) {
    const Vec3 posed = feet_;
    const bool drifting = mover_.knockback.speed() > 0;
    const Ride ride = std::exchange(mover_.ride, {});
    if (ride.part != kNoPart) {
      feet_ = carry(legs_.tracer(), walker_of(npc_.body), feet_, ride.offset, ride.part);
    }
    const std::uint64_t traces_before = legs_.tracer().traces();
    if (mover_.ever_ordered) {
      const auto adrift = drift_to_its_element(legs_.tracer(), npc_.body, feet_, seconds_);
      if (adrift)
        return is_idle() && *adrift == posed ? std::nullopt : std::optional(drift_to(*adrift));
    }
    const bool firm = find_footing();
    if (length_squared(pending) > square(kGraze)) feet_ = legs_.alone().move(feet_, pending).feet;
    const Vec3 start = start_ = feet_;
    const Vec3 velocity = steer_and_drift();
    if (company_ != nullptr) {
      company_->finish(intent_.leg ? &*intent_.leg : nullptr, rest(), state_ == MoveState::kHidden);
      if (state_ == MoveState::kMoving && company_->waits_in_line()) state_ = MoveState::kBlocked;
    }
    if (!firm || feet_ != start) mover_.faces.leave_footing();
    if (!firm && !npc_.body.flies && mover_.ever_ordered && feet_ == start) {
      feet_ = fall(legs_.tracer(), walker_of(npc_.body), feet_, kFallSpeed * seconds_);
      if (flat(feet_) != flat(start) && !may_slip_to(feet_)) feet_ = start;
      if (feet_ != start && state_ != MoveState::kArrived) state_ = MoveState::kDrifting;
      const bool undisturbed = feet_ == posed && start == posed && ride.part == kNoPart &&
                               legs_.tracer().traces() == traces_before;
      if (undisturbed && seconds_ > 0 && !npc_.world.plain) {
        mover_.faces.note_footing(npc_.world.scene, npc_.body, feet_);
      }
    }
    mover_.falling = velocity == Vec3(0) && feet_ != start;
    if (is_idle() && !drifting && feet_ == posed) return std::nullopt;
    const OrderStatus status = mover_.order->status();
    const Vec3 goal = intent_.leg ? intent_.leg->goal : feet_;
    return Move{npc_.world.entities.id[npc_.slot],
                feet_,
                velocity,
                facing(status),
                goal,
                state_,
                status.route};
  }

 private:
  // Where the body is, more exactly than its feet say.
  struct Place {
    Vec3 feet;
    Vec3 rounded_off;
  };

  Place place() const { return {feet_, mover_.rounded_off}; }
  Vec3 moved_since(const Place& then) const {
    return (feet_ - then.feet) + (mover_.rounded_off - then.rounded_off);
  }

  Rest rest() const {
    return state_ == MoveState::kArrived   ? Rest::kArrived
           : state_ == MoveState::kBlocked ? Rest::kWaiting
                                           : Rest::kNone;
  }
  // One that is perched on an edge stays there, rather than slip on to another or down a cliff.
  bool may_slip_to(Vec3 feet) const {
    if (company_ != nullptr && company_->is_crowded()) return false;
    const Walker walker = walker_of(npc_.body);
    return ground_near(legs_.tracer(), walker, feet, kSkin, walker.drop_height).has_value();
  }
  bool is_idle() const { return intent_.state == MoveState::kDrifting; }
  bool lies_still() const { return intent_.lies_still && mover_.knockback.speed() == 0; }

  Move drift_to(Vec3 feet) {
    start_ = std::exchange(feet_, feet);
    mover_.falling = feet_ != start_;
    mover_.pilot.stand();
    const OrderStatus status = mover_.order->status();
    return {npc_.world.entities.id[npc_.slot],
            feet_,
            Vec3(0),
            facing(status),
            intent_.leg ? intent_.leg->goal : feet_,
            mover_.falling || is_idle() ? MoveState::kDrifting : MoveState::kBlocked,
            status.route};
  }

  // Puts its feet where they can be. Returns whether they are sure to have ground under them.
  bool find_footing() {
    const Scene& scene = npc_.world.scene;
    const Vec3 posed = feet_;
    const bool just_placed = !is_idle() && std::exchange(mover_.just_placed, false);
    Footwork* footwork = legs_.footwork();
    if (const auto footing = footwork != nullptr ? footwork->footing(scene, feet_) : std::nullopt) {
      feet_ = *footing;
      return true;
    }
    const bool firm = mover_.faces.is_firm(scene, npc_.body, feet_);
    if (!npc_.world.plain && !(firm && lies_still())) {
      mover_.faces.look_around(legs_.tracer(), npc_.body, npc_.steering, feet_, mover_.velocity,
                               seconds_);
    }
    if (firm) return true;
    if (just_placed && !npc_.body.flies)
      feet_ = unearth(legs_.tracer(), walker_of(npc_.body), feet_);
    if (footwork != nullptr) {
      feet_ = footwork->out_of_a_door(legs_.tracer(), walker_of(npc_.body), feet_).value_or(feet_);
    }
    feet_ = Locomotion(legs_.tracer(), npc_.body).ease_out(feet_);
    mover_.order->jolted(feet_ - posed, false);
    return false;
  }

  // How far from its body anything can matter this tick.
  float reach() const {
    const auto& avoidance = npc_.steering.avoidance;
    return (npc_.body.speed + mover_.knockback.speed()) * seconds_ +
           std::max(1.5F * npc_.body.radius,
                    avoidance && !npc_.body.flies ? avoidance->distance : 0);
  }

  // Returns its velocity.
  Vec3 steer_and_drift() {
    const std::optional<Leg>& leg = intent_.leg;
    const bool arrived = leg && !leg->replannable() && has_arrived(legs_, feet_, *leg);
    state_ = arrived ? MoveState::kArrived : intent_.state;
    if (company_ != nullptr && leg && !leg->replannable() && !arrived &&
        mover_.knockback.speed() == 0) {
      const Rest rest = company_->rest_among_others(legs_.tracer(), *leg);
      if (rest != Rest::kNone) {
        state_ = rest == Rest::kArrived ? MoveState::kArrived : MoveState::kBlocked;
        mover_.pilot.stand();
        return Vec3(0);
      }
    }
    if (seconds_ <= 0) return Vec3(0);
    if (!leg) mover_.pilot.stand();

    const Place start = place();
    const int moments =
        std::max(1, static_cast<int>(std::lround(seconds_ / npc_.steering.step_seconds)));
    const std::uint64_t most_traces = legs_.tracer().traces() + kMostTraces;
    for (int i = 0; i < moments && legs_.tracer().traces() < most_traces; ++i) {
      const Place before = place();
      live({legs_, npc_.steering, mover_.decisions, seconds_ / moments, mover_.rounded_off,
            company_});
      if (i > 0 && cuts_a_corner(start.feet)) {
        feet_ = before.feet;
        mover_.rounded_off = before.rounded_off;
        break;
      }
    }
    return moved_since(start) / seconds_;
  }

  void live(const Moment& moment) {
    const bool stunned = mover_.knockback.speed() > kStunningShare * npc_.body.speed;
    if (mover_.knockback.drift(moment, feet_)) mover_.order->jolted(Vec3(0), true);
    if (stunned) {
      state_ = MoveState::kDrifting;
      mover_.pilot.stand();
      return;
    }

    const Place before = place();
    const std::optional<Leg>& leg = intent_.leg;
    const Outcome outcome =
        leg ? mover_.order->steer(moment, *leg, mover_.pilot, feet_) : Outcome::kMoving;
    state_ = outcome == Outcome::kArrived && !leg->replannable()
                 ? MoveState::kArrived
                 : state_after(outcome, intent_.state);

    const bool lying_low = intent_.state == MoveState::kHidden || is_idle();
    // One that is feeling its way along a wall, or has come to rest, is as near as it means to be.
    const bool means_to_be_near = state_ == MoveState::kDetouring ||
                                  state_ == MoveState::kBlocked || state_ == MoveState::kWaiting ||
                                  (state_ == MoveState::kArrived && !(leg && leg->to_a_body));
    if (npc_.body.flies && npc_.steering.avoidance && !lying_low && !means_to_be_near) {
      keep_clear(moment, moved_since(before));
    }
    mover_.order->went(outcome, moved_since(before), moment.steps());
  }

  // Pushes a flyer that has just `stepped` toward the sphere's average, within its speed limit.
  void keep_clear(const Moment& moment, Vec3 stepped) {
    const Avoidance& avoidance = *npc_.steering.avoidance;
    const Vec3 centre = feet_ + kUp * (npc_.body.height / 2);
    const float most = avoidance.speed.value_or(npc_.body.speed / 2) * moment.seconds;
    Vec3 push = push_of(average_sphere(legs_.tracer(), centre, avoidance), centre, avoidance, most);
    if (push == Vec3(0)) return;
    // Cover, perches and a route's corners are beside surfaces, so the push lets go on the way in.
    const auto let_go_near = [&](Vec3 spot) {
      push *= std::min(1.0F, glm::distance(feet_, spot) / avoidance.distance);
    };
    const std::optional<Leg>& leg = intent_.leg;
    if (intent_.state == MoveState::kToCover) {
      let_go_near(leg->goal);
    } else if (leg && !leg->replannable()) {
      const std::span<const Vec3> corners = mover_.order->status().corners_left;
      if (!corners.empty() || !leg->to_a_body)
        let_go_near(corners.empty() ? leg->goal : corners[0]);
    }

    // Or a strong push would hold it for ever before a doorway that it fits through.
    const float undone = -glm::dot(push, stepped) / std::max(length_squared(stepped), 1e-12F);
    if (undone > 0.5F) push += stepped * (undone - 0.5F);

    Vec3 whole = stepped + push;
    if (glm::length(whole) > moment.stride()) whole *= moment.stride() / glm::length(whole);
    push = whole - stepped;
    if (state_ == MoveState::kArrived && !has_arrived(legs_, feet_ + push, *intent_.leg)) return;
    feet_ = moment.move(feet_, push).feet;
  }

  // A game draws the tick's move as one straight line, so a long curve must not wrap round a wall.
  bool cuts_a_corner(Vec3 start) const {
    if (glm::distance(start, feet_) < npc_.body.radius) return false;
    const Vec3 middle = kUp * (npc_.body.height / 2);
    const Vec3 head = kUp * (0.9F * npc_.body.height);
    return legs_.tracer().blocked({start + middle, feet_ + middle}, Channel::kMovement) ||
           legs_.tracer().blocked({start + head, feet_ + head}, Channel::kMovement);
  }

  Vec3 facing(const OrderStatus& status) const {
    if (is_idle() || npc_.steering.keep_facing) return npc_.world.entities.facing[npc_.slot];
    return status.facing ? *status.facing : mover_.pilot.heading(npc_.body.flies);
  }

  const Npc& npc_;
  Mover& mover_;
  const Intent& intent_;
  Company* const company_;
  const float seconds_;
  const Locomotion legs_;
  Vec3 feet_;
  Vec3 start_{0};
  MoveState state_ = MoveState::kMoving;
};

// The move of one whose crossing has its body.
Move cross(const Npc& npc, Mover& mover, const Intent& intent, Tracer& tracer, float seconds) {
  Crossing& crossing = *mover.crossing;
  const Vec3 before = crossing.advance(0);
  Vec3 feet = crossing.advance(seconds);
  const Vec3 velocity = seconds > 0 ? (feet - before) / seconds : Vec3(0);
  const Ride ride = std::exchange(mover.ride, {});
  if (ride.part != kNoPart && crossing.stage() == Crossing::Stage::kWithTheGame) {
    feet = carry(tracer, walker_of(npc.body), feet, ride.offset, ride.part);
  }
  const Vec3 posed_facing = npc.world.entities.facing[npc.slot];
  const Vec3 onward = horizontal(crossing.passage().end - crossing.passage().start);
  return {npc.world.entities.id[npc.slot],
          feet,
          velocity,
          npc.steering.keep_facing ? posed_facing : direction_or(onward, posed_facing),
          intent.leg ? intent.leg->goal : feet,
          crossing.state(npc.body),
          mover.order->status().route};
}

// Writes its move, if it has one, in its row of the output.
void advance(TickState& state, std::uint32_t place, Tracer& tracer) {
  const std::uint32_t row = state.movers_by_place[place];
  const Slot slot = state.movers_by_slot[row];
  Mover& mover = *state.movers[slot];
  const Npc npc = mover.npc(state.world, slot);
  Intent intent = mover.order->set_out(npc);
  const bool is_crossing = mover.crossing && mover.crossing->has_its_body();
  std::optional<Vec3> goal_beyond;  // Of one that waits.
  if (mover.crossing && !is_crossing) {
    mover.crossing->advance(state.seconds);
    if (intent.leg) goal_beyond = intent.leg->goal;
    intent = {mover.crossing->state(npc.body)};
  }
  const bool is_idle = intent.state == MoveState::kDrifting;
  const bool has_cause =
      !is_idle || mover.knockback.speed() > 0 || mover.falling || state.parts_changed;
  tracer.record_to(state.watchlist.traces(slot, Watchlist::kStep));
  std::optional<Footwork> footwork;
  if (!is_idle) footwork = state.navigation.footwork(npc.body, mover.foothold);
  mover.gives_way = !is_idle && !is_crossing && !intent.keeps_its_line &&
                    !npc.steering.stop_if_blocked && !npc.body.intangible && npc.body.speed > 0;
  std::optional<Company> company;
  if (mover.gives_way) {
    const auto& avoidance = npc.steering.avoidance;
    const float ahead = std::max(kLookAheadInRadii * npc.body.radius,
                                 avoidance && !npc.body.flies ? avoidance->distance : 0);
    company.emplace(state.world, state.crowd, place, slot, mover.manners, intent.leg ? ahead : 0,
                    state.seconds);
  }

  if (company && intent.leg) intent.leg->arrive_distance = company->arrive_distance(*intent.leg);

  Stance& stance = state.stances[place];
  const Vec3 pending = is_idle ? Vec3(0) : stance.start;
  stance.start = stance.feet = npc.feet;
  stance.in_reach_count = 0;
  if (!company) stance.keeps_off.reset();
  std::optional<Move> move;
  if (is_crossing) {
    move = cross(npc, mover, intent, tracer, state.seconds);
  } else if (has_cause) {
    MoverStep step(npc, mover, intent, tracer, footwork ? &*footwork : nullptr,
                   company ? &*company : nullptr, state.seconds);
    move = step.run(pending);
    stance.start = step.start();
    if (goal_beyond) move->goal = *goal_beyond;
  }
  mover.foothold = move && footwork ? footwork->foothold(move->position) : Foothold();
  mover.move_row = move ? row : Mover::kNoMove;
  mover.velocity = move ? move->velocity : Vec3(0);
  if (!move) return;
  mover.state = move->state;
  if (intent.leg && move->state == MoveState::kArrived) move->state = intent.on_arrival;
  stance.feet = mover.advised = move->position;
  state.output.moves.set(row, *move);
  if (company && !mover.falling) {
    stance.in_reach_count = company->in_reach().size();
    std::ranges::copy(company->in_reach(), stance.in_reach.begin());
  }
  if (mover.ever_ordered && !mover.crossing)
    mind_stranding(*state.world.entities.body[slot], mover, tracer);
}

// What a mover will read, in two stages, since the second is found through the first.
void prefetch_early(const TickState& state, const Mover& mover) {
  mover.foothold.revision != 0 ? prefetch(mover.foothold.place.polygon)
                               : mover.faces.prefetch_places();
  for (const Slot other : mover.manners.neighbours()) {
    const Member* member = state.crowd.find(other);
    member != nullptr ? prefetch(member) : state.world.index.prefetch_figure(other);
  }
}

void prefetch_late(const TickState& state, const Mover& mover) {
  if (mover.foothold.revision == 0) return mover.faces.prefetch_faces(state.world.scene);
  if (!state.navigation.is_current(mover.foothold)) return;
  const Polygon& polygon = *mover.foothold.place.polygon;
  prefetch(polygon.first_side, polygon.side_count);
  prefetch(polygon.first_floor, polygon.floor_count);
}

// Closes the gaps that movers with no move left, and lets go of those who have drifted to rest.
void settle(TickState& state, std::span<const std::uint8_t> is_plain_row) {
  Moves& moves = state.output.moves;
  std::uint32_t count = 0;
  for (std::uint32_t row = 0; row < moves.size(); ++row) {
    if (is_plain_row[row] != 0 && count == row) {
      ++count;
      continue;
    }
    const Slot slot = state.movers_by_slot[row];
    Mover& mover = *state.movers[slot];
    if (mover.move_row != Mover::kNoMove) moves.set(mover.move_row = count++, moves[row]);
    if (!mover.ever_ordered && mover.knockback.speed() == 0) state.remove_mover(slot);
  }
  moves.resize(count);
}

}  // namespace

void step(TickState& state) {
  const std::vector<std::uint32_t>& rows = state.movers_by_place;
  state.output.moves.resize(rows.size());
  std::vector<std::uint8_t> is_plain_row(rows.size());  // It has a move, and stays a mover.
  const auto advance_run = [&](std::size_t i, std::size_t end, Tracer& tracer) {
    for (; i < end; ++i) {
      state.prefetch_movers(i, end, Mover::Phase::kStep);
      if (i + 2 < end) prefetch_early(state, state.mover_at(i + 2));
      if (i + 1 < end) prefetch_late(state, state.mover_at(i + 1));
      advance(state, i, tracer);
      const Mover& mover = state.mover_at(i);
      is_plain_row[rows[i]] = mover.move_row != Mover::kNoMove && mover.ever_ordered;
    }
  };
  state.crowd.count_gatherings();
  state.output.traces += trace_in_runs(state.world.scene, rows.size(), 16, advance_run);
  separate(state);
  state.crowd.close(state.movers_by_slot);
  settle(state, is_plain_row);
  state.last_seconds = state.seconds;
}

}  // namespace wary
