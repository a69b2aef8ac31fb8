name: Istio
groups: [networking.istio.io, security.istio.io, telemetry.istio.io, extensions.istio.io]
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
