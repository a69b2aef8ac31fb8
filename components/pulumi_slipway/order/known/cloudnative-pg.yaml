name: cloudnative-pg
groups: [postgresql.cnpg.io]
order:
  packages: [cloudnative-pg, cnpg-controller-manager]
  everyKind:
    references:
      - {at: spec.cluster, kind: Cluster}
kinds:
  Cluster:
    order:
      references:
        - {at: spec.imageCatalogRef, kind: ImageCatalog}
        - {at: spec.superuserSecret, kind: Secret}
        - {at: spec.bootstrap.*.secret, kind: Secret}
        - {at: spec.bootstrap.recovery.backup, kind: Backup}
        - {at: spec.storage.storageClass, kind: StorageClass.storage.k8s.io}
        - {at: spec.walStorage.storageClass, kind: StorageClass.storage.k8s.io}
        - {at: "spec.plugins[].parameters.barmanObjectName", kind: ObjectStore.barmancloud.cnpg.io, needs: exists}
      produces:
        - {kind: Secret, name: "{name}-app"}
        - {kind: Secret, name: "{name}-superuser"}
        - {kind: Secret, name: "{name}-ca"}
        - {kind: Secret, name: "{name}-server"}
        - {kind: Secret, name: "{name}-replication"}
        - {kind: Service, name: "{name}-rw"}
        - {kind: Service, name: "{name}-ro"}
        - {kind: Service, name: "{name}-r"}
