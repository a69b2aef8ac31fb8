name: Traefik
groups: [traefik.io, traefik.containo.us]
kinds:
  IngressRoute: &statusless {health: {statusless: true}}
  IngressRouteTCP: *statusless
  IngressRouteUDP: *statusless
  Middleware: *statusless
  MiddlewareTCP: *statusless
  ServersTransport: *statusless
  ServersTransportTCP: *statusless
  TLSOption: *statusless
  TLSStore: *statusless
  TraefikService: *statusless
order:
  packages: [traefik]
  kinds:
    IngressRoute:
      references:
        # Names such as `api@internal` belong to other providers.
        - {at: "spec.routes[].services[]", kind: Service, optional: true}
        - {at: "spec.routes[].middlewares[]", kind: Middleware, optional: true}
        - {at: spec.tls.secretName, kind: Secret, needs: exists}
