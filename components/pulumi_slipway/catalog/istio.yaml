name: Istio
groups: ["*.istio.io"]
kinds:
  # Their CRDs declare a status that a default install never writes.
  VirtualService: &statusless {health: {statusless: true}}
  AuthorizationPolicy: *statusless
  DestinationRule: *statusless
  EnvoyFilter: *statusless
  Gateway: *statusless
  PeerAuthentication: *statusless
  ProxyConfig: *statusless
  RequestAuthentication: *statusless
  ServiceEntry: *statusless
  Sidecar: *statusless
  Telemetry: *statusless
  WasmPlugin: *statusless
  WorkloadGroup: *statusless
order:
  packages: [istiod, sailoperator]
  kinds:
    VirtualService:
      references:
        # `mesh` is a reserved word, not a Gateway.
        - {at: "spec.gateways[]", kind: Gateway, needs: exists, optional: true}
    Gateway:
      references:
        - {at: "spec.servers[].tls.credentialName", kind: Secret, namespace: nearest, needs: exists, optional: true}
