name: Gateway API
groups: [gateway.networking.k8s.io]
kinds:
  ReferenceGrant:
    health: {statusless: true}
  GatewayClass: &no-workloads {health: {parts: []}}
  HTTPRoute: *no-workloads
  GRPCRoute: *no-workloads
