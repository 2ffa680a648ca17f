// No number that is not finite gets into a world, whichever field it comes in.

#include <gmock/gmock.h>

#include <limits>
#include <set>

#include "service/wire/decode.h"
#include "service/wire/questions.h"
#include "tests/service/messages.h"

namespace droveway {
namespace {

using Field = google::protobuf::FieldDescriptor;
using AnyMessage = google::protobuf::Message;

// Puts the value in each float of the messages that are there, set or not, one at a time.
void spoil_each_float(AnyMessage& message, float value, const std::function<void(const Field&)>& check) {
  const google::protobuf::Reflection& fields = *message.GetReflection();
  const std::string whole = message.SerializeAsString();
  for (int index = 0; index < message.GetDescriptor()->field_count(); ++index) {
    const Field* field = message.GetDescriptor()->field(index);
    const int count = field->is_repeated() ? fields.FieldSize(message, field) : 0;
    if (field->cpp_type() == Field::CPPTYPE_MESSAGE && count > 0) {
      spoil_each_float(*fields.MutableRepeatedMessage(&message, field, count - 1), value, check);
    } else if (field->cpp_type() == Field::CPPTYPE_MESSAGE && !field->is_repeated() &&
               fields.HasField(message, field)) {
      spoil_each_float(*fields.MutableMessage(&message, field), value, check);
    } else if (field->cpp_type() == Field::CPPTYPE_FLOAT && (count > 0 || !field->is_repeated())) {
      count > 0 ? fields.SetRepeatedFloat(&message, field, count - 1, value) : fields.SetFloat(&message, field, value);
      check(*field);
      message.ParseFromString(whole);
    }
  }
}

template <class Message>
void expect_only_the_whole_is_taken(const std::string& sample, const std::function<bool(const Message&)>& is_taken) {
  auto message = from_json<Message>(sample);
  ASSERT_TRUE(is_taken(message)) << sample;
  for (const float value : {std::numeric_limits<float>::quiet_NaN(), -std::numeric_limits<float>::infinity()}) {
    spoil_each_float(message, value, [&](const Field& field) {
      EXPECT_FALSE(is_taken(message)) << field.full_name() << " in " << message.ShortDebugString();
    });
  }
}

bool decodes(const std::function<void()>& decode) try {
  decode();
  return true;
} catch (const InputError&) {
  return false;
}

std::unique_ptr<World> world_with_a_walker() {
  auto world = std::make_unique<World>(WorldSettings{.map = {.bounds = {{0, 0}, {16, 16}}}},
                                       BackendOptions{.kind = BackendKind::kCpu, .threads = 1});
  world->step(std::vector<Command>{Spawn{1, "g", 0.4F, 1, {{2, 2}, {3, 3}}}, AddObstacle{1, Box{{12, 12}, {13, 13}}}});
  return world;
}

constexpr const char* kSomeBox = R"({"box": {"min": {"x": 5, "y": 5}, "max": {"x": 8, "y": 8}}})";
constexpr const char* kSomeCircle = R"({"circle": {"center": {"x": 6, "y": 6}, "radius": 2}})";
constexpr const char* kSomePolygon =
    R"({"polygon": {"points": [{"x": 5, "y": 5}, {"x": 9, "y": 5}, {"x": 5, "y": 9}]}})";

std::string filled(std::string sample, const char* shape) {
  for (const auto& [mark, text] : {std::pair("SHAPE", shape),
                                   {"AGENTS", R"("agents": {"group": "g"})"},
                                   {"HERE", R"({"x": 1, "y": 1})"},
                                   {"THERE", R"({"x": 4, "y": 9})"}}) {
    const std::string word = std::string("$") + mark;
    while (sample.find(word) != std::string::npos) sample.replace(sample.find(word), word.size(), text);
  }
  return sample;
}

TEST(NotFinite, IsRefusedInEveryFloatOfACommand) {
  const auto is_applied = [](const v1::Command& command) {
    CommandBatch batch;
    decode_command(command, batch);
    return batch.all_results(world_with_a_walker()->step(batch.commands()).results).at(0).refusal == Refusal::kNone;
  };
  std::set<std::string> commands;
  for (const char* shape : {kSomeBox, kSomeCircle, kSomePolygon}) {
    for (const char* sample :
         {R"({"add_obstacle": {"id": 2, "shape": $SHAPE, "velocity": {}}})",
          R"({"move_obstacle": {"id": 1, "shape": $SHAPE, "velocity": {}}})",
          R"({"set_area": {"id": 1, "shape": $SHAPE}})",
          R"({"spawn": {"first_id": 9, "radius": 0.3, "scatter": {"count": 1, "area": $SHAPE}}})",
          R"({"spawn": {"first_id": 9, "radius": 0.3, "positions": [$THERE]}})",
          R"({"move": {$AGENTS, "goal": $SHAPE, "via": [{"point": $THERE}], "facing": $HERE, "formation": {}}})",
          R"({"move": {$AGENTS, "goal": {"point": $THERE}, "other_goals": [$SHAPE]}})",
          R"({"move_each": {"ids": [1], "x": [4], "y": [4], "z": [0]}})",
          R"({"steer_each": {"ids": [1], "vx": [1], "vy": [1], "vz": [0]}})",
          R"({"drive_each": {"ids": [1], "vx": [1], "vy": [1], "vz": [0]}})",
          R"({"change": {$AGENTS}})",
          R"({"teleport": {$AGENTS, "position": $THERE}})",
          R"({"follow": {"agents": {"ids": [1]}, "target_id": 2}})",
          R"({"drive": {$AGENTS, "velocity": {}}})",
          R"({"steer": {$AGENTS, "preferred_velocity": {}}})",
          R"({"set_profile": {"kind": 1}})",
          R"({"set_link": {"id": 1, "from": $HERE, "to": $THERE}})",
          R"({"face": {$AGENTS, "direction": $HERE}})",
          R"({"push": {$AGENTS, "velocity": $HERE}})",
          R"({"blast": {"center": $HERE, "radius": 3, "speed": 2}})",
          R"({"engage": {$AGENTS, "sight": 5}})"})
      commands.insert(filled(sample, shape));
  }
  for (const std::string& sample : commands) expect_only_the_whole_is_taken<v1::Command>(sample, is_applied);
}

TEST(NotFinite, IsRefusedInEveryFloatOfAQuery) {
  const std::unique_ptr<World> world = world_with_a_walker();
  const auto is_answered = [&](const v1::Query& query) {
    v1::QueryRequest request;
    *request.add_queries() = query;
    return answer_queries(lend(*world), request).answers(0).refusal() == v1::REFUSAL_UNSPECIFIED;
  };
  for (const char* sample : {R"({"path": {"asker": {"radius": 0.3}, "from": $HERE, "to": $THERE}})",
                             R"({"reachable": {"asker": {"radius": 0.3}, "from": $HERE, "to": $THERE}})",
                             R"({"raycast": {"asker": {}, "from": $HERE, "to": $THERE}})",
                             R"({"nearest_point": {"asker": {"radius": 0.3}, "point": $HERE}})",
                             R"({"random_point": {"asker": {"radius": 0.3}, "from": $HERE}})",
                             R"({"agents_in": {"area": $SHAPE}})", R"({"nearest_agents": {"point": $HERE}})"})
    expect_only_the_whole_is_taken<v1::Query>(filled(sample, kSomeBox), is_answered);
}

TEST(NotFinite, IsRefusedInEveryFloatOfAWorldAndAView) {
  expect_only_the_whole_is_taken<v1::World>(
      filled(R"({"map": {"bounds": {"min": {}, "max": $THERE}, "obstacles": [$SHAPE], "air": {}}})", kSomePolygon),
      [](const v1::World& world) {
        return decodes([&] { const World made(decode_world(world), {.kind = BackendKind::kCpu}); });
      });
  expect_only_the_whole_is_taken<v1::View>(filled(R"({"regions": [{"area": $SHAPE}]})", kSomeCircle),
                                           [](const v1::View& view) { return decodes([&] { decode_view(view); }); });
}

}  // namespace
}  // namespace droveway
