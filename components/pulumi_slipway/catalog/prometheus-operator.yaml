name: Prometheus Operator
groups: [monitoring.coreos.com]
kinds:
  # Where these declare a status, it is written only behind a feature gate.
  ServiceMonitor: &configuration
    health:
      statusless: {when: {status.bindings: null}}
  PodMonitor: *configuration
  Probe: *configuration
  PrometheusRule: *configuration
  ScrapeConfig: *configuration
  AlertmanagerConfig: *configuration
