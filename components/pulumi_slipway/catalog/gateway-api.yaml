name: Gateway API
groups: [gateway.networking.k8s.io]
clusterScoped: [GatewayClass]
kinds:
  ReferenceGrant:
    health: {statusless: true}
  GatewayClass: &no-workloads {health: {parts: []}}
  HTTPRoute: *no-workloads
  GRPCRoute: *no-workloads
order:
  everyKind:
    references:
      # A Gateway may have no address, or no certificate, until its routes exist.
      - {at: "spec.parentRefs[]", kind: Gateway, needs: exists}
      - {at: "spec.rules[].backendRefs[]", kind: Service, needs: exists}
  kinds:
    Gateway:
      awaited: false
      references:
        - {at: spec.gatewayClassName, kind: GatewayClass, namespace: cluster}
        # An ACME certificate may be issued only through the Gateway that uses it.
        - {at: "spec.listeners[].tls.certificateRefs[]", kind: Secret, needs: exists}
    ReferenceGrant:
      ignore: [spec]
