name: Rook
groups: [ceph.rook.io]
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
