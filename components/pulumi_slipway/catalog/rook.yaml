name: Rook
groups: [ceph.rook.io]
holdsData: [CephCluster, CephBlockPool, CephFilesystem, CephObjectStore]
kinds:
  CephCluster:
    timeout: 30m
    health:
      checks:
        # Ceph warns until its first OSDs are up.
        - when: {status.phase: Progressing}
          state: Progressing
          reason: Progressing
          message: "{status.message}"
  CephFilesystem: {timeout: 15m}
  CephObjectStore: {timeout: 15m}
  CephObjectStoreUser:
    health:
      parts: []
      produces:
        - {kind: Secret, name: "rook-ceph-object-user-{spec.store}-{metadata.name}"}
order:
  packages: [rook-ceph, rook-ceph-operator]
  everyKind:
    references:
      - {kind: CephCluster}
  extends:
    StorageClass.storage.k8s.io:
      references:
        - at: parameters.pool
          namespaceAt: parameters.clusterID
          kind: CephBlockPool.ceph.rook.io
          optional: true
          when: {provisioner: "*rbd.csi.ceph.com"}
        - at: parameters.fsName
          namespaceAt: parameters.clusterID
          kind: CephFilesystem.ceph.rook.io
          optional: true
          when: {provisioner: "*.csi.ceph.com"}
  kinds:
    CephObjectStoreUser:
      references:
        - {at: spec.store, namespaceAt: spec.clusterNamespace, kind: CephObjectStore}
