name: KEDA
groups: [keda.sh]
kinds:
  TriggerAuthentication: &statusless {health: {statusless: true}}
  ClusterTriggerAuthentication: *statusless
