name: KEDA
groups: [keda.sh]
clusterScoped: [ClusterTriggerAuthentication]
kinds:
  TriggerAuthentication: &statusless {health: {statusless: true}}
  ClusterTriggerAuthentication: *statusless
order:
  packages: [keda, keda-operator]
  kinds:
    ScaledObject:
      references:
        - {at: spec.scaleTargetRef, kind: Deployment.apps, needs: exists}
        - &authentication {at: "spec.triggers[].authenticationRef", kind: TriggerAuthentication, needs: exists}
    ScaledJob:
      references: [*authentication]
    TriggerAuthentication: &reads-secrets
      references:
        - {at: "spec.secretTargetRef[]", kind: Secret}
    ClusterTriggerAuthentication: *reads-secrets
