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
order:
  packages: [prometheus, prometheus-operator, kube-prometheus-stack]
  kinds:
    Prometheus: &mounts
      references:
        - {at: spec.serviceAccountName, kind: ServiceAccount}
        - {at: "spec.secrets[]", kind: Secret}
        - {at: "spec.configMaps[]", kind: ConfigMap}
        - {at: spec.additionalScrapeConfigs, kind: Secret}
    Alertmanager: *mounts
