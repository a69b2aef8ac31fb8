name: prometheus-operator
groups: [monitoring.coreos.com]
order:
  packages: [prometheus, prometheus-operator, kube-prometheus-stack]
kinds:
  Prometheus:
    order: &mounts
      references:
        - {at: spec.serviceAccountName, kind: ServiceAccount}
        - {at: "spec.secrets[]", kind: Secret}
        - {at: "spec.configMaps[]", kind: ConfigMap}
        - {at: spec.additionalScrapeConfigs, kind: Secret}
  Alertmanager:
    order: *mounts
