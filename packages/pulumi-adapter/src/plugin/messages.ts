// Between Pulumi's protobuf messages and plain data.
import { GrpcError, STATUS } from "@iac-interop/core-resources/internal/grpc";
import proto from "@pulumi/pulumi/proto/provider_pb.js";
import statusProto from "@pulumi/pulumi/proto/status_pb.js";
import anyProto from "google-protobuf/google/protobuf/any_pb.js";
import structProto from "google-protobuf/google/protobuf/struct_pb.js";
import type { WireObject } from "../wire/wire.ts";
import type { Diff } from "./diff.ts";
import { PartialFailure } from "./report.ts";

export const fromStruct = (struct: structProto.Struct | undefined): WireObject =>
  (struct?.toJavaScript() ?? {}) as WireObject;
export const toStruct = (properties: WireObject): structProto.Struct => structProto.Struct.fromJavaScript(properties);

const { Kind } = proto.PropertyDiff;
const kinds = {
  add: [Kind.ADD, Kind.ADD_REPLACE],
  delete: [Kind.DELETE, Kind.DELETE_REPLACE],
  update: [Kind.UPDATE, Kind.UPDATE_REPLACE],
} as const;

export function diffResponse(diff: Diff | undefined): proto.DiffResponse {
  const { DiffChanges } = proto.DiffResponse;
  const response = new proto.DiffResponse();
  if (!diff) return response.setChanges(DiffChanges.DIFF_UNKNOWN);
  if (diff.action === "same") return response.setChanges(DiffChanges.DIFF_NONE);
  const properties = (changes: Diff["changes"]): string[] => [...new Set(changes.map(({ property }) => property))];
  for (const { path, kind, replace } of diff.changes) {
    if (kind === "by-provider") continue;
    response
      .setHasdetaileddiff(true)
      .getDetaileddiffMap()
      .set(path, new proto.PropertyDiff().setKind(kinds[kind][replace ? 1 : 0]));
  }
  response.setChanges(DiffChanges.DIFF_SOME).setDiffsList(properties(diff.changes));
  if (diff.action === "update") return response;
  // A tainted object has no other cause. The engine names `id` for its own taints too.
  const causes = properties(diff.changes.filter(({ replace }) => replace));
  // Terraform's order. A resource's own `deleteBeforeReplace: false` overrides it.
  return response.setReplacesList(causes.length > 0 ? causes : ["id"]).setDeletebeforereplace(true);
}

export function errorResponse(error: unknown): GrpcError {
  const message = error instanceof Error ? error.message : String(error);
  if (!(error instanceof PartialFailure)) return new GrpcError(STATUS.unknown, message);
  const failed = new proto.ErrorResourceInitFailed()
    .setId(error.stored.id)
    .setProperties(toStruct(error.stored.outputs))
    .setReasonsList([...error.reasons]);
  const detail = new anyProto.Any();
  detail.pack(failed.serializeBinary(), "pulumirpc.ErrorResourceInitFailed");
  const whole = new statusProto.Status().setCode(STATUS.unknown).setMessage(message).setDetailsList([detail]);
  return new GrpcError(STATUS.unknown, message, whole.serializeBinary());
}
