name: Flux
groups: ["*.toolkit.fluxcd.io"]
kinds:
  HelmRepository:
    health:
      # Since Flux 2.2 no controller reports on an OCI repository.
      statusless: {when: {spec.type: oci, status.conditions: null}}
  Alert: &static-since-v1beta3
    health:
      statusless: {unless: {apiVersion: ["*/v1beta1", "*/v1beta2"]}}
  Provider: *static-since-v1beta3
order:
  packages: [flux, flux2]
  kinds:
    HelmRelease.helm.toolkit.fluxcd.io:
      installs: {packageAt: spec.chart.spec.chart}
      references:
        - {at: "spec.dependsOn[]", kind: HelmRelease}
        - {at: spec.chart.spec.sourceRef, kind: HelmRepository.source.toolkit.fluxcd.io}
        - {at: spec.chartRef, kind: OCIRepository.source.toolkit.fluxcd.io}
        - {at: "spec.valuesFrom[]", kind: ConfigMap}
    Kustomization.kustomize.toolkit.fluxcd.io:
      references:
        - {at: "spec.dependsOn[]", kind: Kustomization}
        - {at: spec.sourceRef, kind: GitRepository.source.toolkit.fluxcd.io}
        - {at: "spec.postBuild.substituteFrom[]", kind: ConfigMap}
      # These name what it applies.
      ignore: [spec.healthChecks, spec.patches]
