name: Cluster API
groups: [cluster.x-k8s.io]
order:
  packages: [capi-controller-manager]
  kinds:
    Cluster:
      # It is not ready until its machines and add-ons, which name it, are there.
      awaited: false
      produces:
        - {kind: Secret, name: "{name}-kubeconfig"}
