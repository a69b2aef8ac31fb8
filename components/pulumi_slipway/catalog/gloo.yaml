name: Gloo Edge
groups: [gloo.solo.io, gateway.solo.io]
kinds:
  # The state is a protobuf enum, which older releases write as a number: Pending, Accepted, Rejected, Warning.
  VirtualService: &reported
    health:
      checks:
        - {when: {status.state: 2}, state: Unhealthy, reason: Rejected, message: "{status.reason}"}
        - {when: {status.state: 3}, state: Degraded, reason: Warning, message: "{status.reason}"}
        - {when: {status.state: 1}, state: Available, reason: Accepted, message: it is accepted}
      parts: []
  Gateway: *reported
  MatchableHttpGateway: *reported
  Proxy: *reported
  RouteOption: *reported
  RouteTable: *reported
  Settings: *reported
  Upstream: *reported
  UpstreamGroup: *reported
  VirtualHostOption: *reported
