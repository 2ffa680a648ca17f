#include <google/protobuf/util/json_util.h>

#include "clients/cpp/src/descs.h"
#include "clients/cpp/src/handle.h"
#include "clients/cpp/src/messages.h"

using namespace droveway::client;
namespace v1 = droveway::v1;

namespace {

v1::Answer ask(DwWorld* world, const v1::Query& query) {
  v1::QueryRequest request;
  *request.add_queries() = query;
  const v1::QueryResponse reply = required(world, "world").session->query(request);
  if (reply.answers().empty()) throw Failure(DW_FAILED, "the server sent no answer");
  if (reply.answers(0).refusal() != v1::REFUSAL_UNSPECIFIED) throw Failure(DW_INVALID, reply.answers(0).message());
  return reply.answers(0);
}

const DwAnswer& keep(DwWorld& world, const v1::Answer& answer) {
  world.corners.clear();
  world.takes_link.Clear();
  world.link_ids.clear();
  for (const v1::Corner& corner : answer.path()) {
    world.corners.push_back(vec3_of(corner.point()));
    world.takes_link.Add(corner.has_link_id());
    world.link_ids.push_back(corner.link_id());
  }
  world.agent_ids.assign(answer.agent_ids().begin(), answer.agent_ids().end());
  world.answer = {sizeof(DwAnswer),         answer.found(),         answer.cost(),         vec3_of(answer.point()),
                  vec3_of(answer.normal()), world.corners.size(),   world.corners.data(),  world.takes_link.data(),
                  world.link_ids.data(),    world.agent_ids.size(), world.agent_ids.data()};
  return world.answer;
}

const DwExplanation& explain(DwWorld& world, std::uint64_t agent_id) {
  v1::ExplainRequest request;
  request.add_agent_ids(agent_id);
  const v1::ExplainResponse reply = world.session->explain(request);
  if (reply.explanations().empty()) throw Failure(DW_FAILED, "the server sent no explanation");
  const v1::Explanation& why = reply.explanations(0);
  world.text = why.text();
  world.agent_ids.assign(why.blocker_ids().begin(), why.blocker_ids().end());
  world.explanation = {sizeof(DwExplanation),
                       why.status(),
                       why.cause(),
                       world.text.c_str(),
                       vec3_of(why.gap().position()),
                       why.gap().width(),
                       world.agent_ids.size(),
                       world.agent_ids.data()};
  return world.explanation;
}

}  // namespace

DwResult dw_find_path(DwWorld* world, DwVec3 from, DwVec3 to, float radius, uint32_t faction, const DwVec3** corners,
                      size_t* count) {
  return guarded([&] {
    v1::Query query;
    v1::FindPath& path = *query.mutable_path();
    path.mutable_asker()->set_radius(radius);
    path.mutable_asker()->set_faction(faction);
    *path.mutable_from() = message_of(from);
    *path.mutable_to() = message_of(to);
    const DwAnswer& answer = keep(required(world, "world"), ask(world, query));
    required(corners, "corners") = answer.corners;
    required(count, "count") = answer.found ? answer.corner_count : 0;
  });
}

DwResult dw_query_json(DwWorld* world, const char* query, const char** answer) {
  return guarded([&] {
    v1::Query message;
    parse_json(query, message);
    google::protobuf::util::JsonPrintOptions options;
    options.preserve_proto_field_names = true;
    std::string json;
    const auto status = google::protobuf::util::MessageToJsonString(ask(world, message), &json, options);
    if (!status.ok()) throw Failure(DW_FAILED, status.ToString());
    world->text = std::move(json);
    required(answer, "answer") = world->text.c_str();
  });
}

DwResult droveway::client::ask_desc(DwWorld* world, int kind, const void* desc, const DwAnswer** answer) {
  return guarded([&] {
    v1::Query query;
    read_desc(desc, part_of(query, kind));
    required(answer, "answer") = &keep(required(world, "world"), ask(world, query));
  });
}

DwResult dw_explain(DwWorld* world, uint64_t agent_id, const char** text) {
  return guarded([&] { required(text, "text") = explain(required(world, "world"), agent_id).text; });
}

DwResult dw_explain_fully(DwWorld* world, uint64_t agent_id, const DwExplanation** explanation) {
  return guarded([&] { required(explanation, "explanation") = &explain(required(world, "world"), agent_id); });
}

DwResult dw_save(DwWorld* world, const void** snapshot, size_t* size) {
  return guarded([&] {
    std::string bytes = required(world, "world").session->save();
    world->text = std::move(bytes);
    required(snapshot, "snapshot") = world->text.data();
    required(size, "size") = world->text.size();
  });
}
