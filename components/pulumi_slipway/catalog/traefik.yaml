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
