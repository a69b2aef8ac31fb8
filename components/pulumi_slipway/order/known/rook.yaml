name: rook
groups: [ceph.rook.io]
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
    order:
      references:
        - {at: spec.store, namespaceAt: spec.clusterNamespace, kind: CephObjectStore}
