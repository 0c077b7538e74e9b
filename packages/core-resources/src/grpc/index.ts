// Unary gRPC calls over Node's own HTTP/2, for adapters. Both tools' plugins start often and make several small calls
// for each resource. The gRPC library would double the time of a start, and take more of a preview's than all the rest.
export { grpcClient, type GrpcClient } from "./client.ts";
export { grpcServer, type Method } from "./server.ts";
export { GrpcError, STATUS } from "./wire.ts";
