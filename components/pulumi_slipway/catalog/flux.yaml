name: Flux
groups: [source.toolkit.fluxcd.io, notification.toolkit.fluxcd.io]
kinds:
  HelmRepository:
    health:
      # Since Flux 2.2 no controller reports on an OCI repository.
      statusless: {when: {spec.type: oci, status.conditions: null}}
  Alert: &static-since-v1beta3
    health:
      statusless: {unless: {apiVersion: ["*/v1beta1", "*/v1beta2"]}}
  Provider: *static-since-v1beta3
