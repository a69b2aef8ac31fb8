name: keda
groups: [keda.sh]
order:
  packages: [keda, keda-operator]
kinds:
  ScaledObject:
    order:
      references:
        - {at: spec.scaleTargetRef, kind: Deployment.apps, needs: exists}
        - &authentication {at: "spec.triggers[].authenticationRef", kind: TriggerAuthentication, needs: exists}
  ScaledJob:
    order:
      references: [*authentication]
  TriggerAuthentication:
    order: &reads-secrets
      references:
        - {at: "spec.secretTargetRef[]", kind: Secret}
  ClusterTriggerAuthentication:
    order: *reads-secrets
