name: noobaa
groups: [noobaa.io, objectbucket.io]
order:
  packages: [noobaa-operator, mcg-operator]
  extends:
    StorageClass.storage.k8s.io:
      references:
        - {kind: NooBaa.noobaa.io, namespace: nearest, when: &ours {provisioner: "*noobaa.io/obc"}}
        - {at: parameters.bucketclass, kind: BucketClass.noobaa.io, namespace: nearest, when: *ours}
kinds:
  NooBaa:
    order:
      references:
        - {at: spec.dbStorageClass, kind: StorageClass.storage.k8s.io}
        - {at: spec.pvPoolDefaultStorageClass, kind: StorageClass.storage.k8s.io}
        - {at: spec.externalPgSecret, kind: Secret}
        - {at: spec.joinSecret, kind: Secret}
      produces:
        - {kind: BackingStore, name: "{name}-default-backing-store"}
        - {kind: BucketClass, name: "{name}-default-bucket-class"}
        - {kind: Secret, name: "{name}-admin"}
        - {kind: StorageClass.storage.k8s.io, at: [metadata.namespace], name: "{name}.noobaa.io", namespace: cluster}
  BackingStore:
    order:
      references:
        - {kind: NooBaa}
        - {at: spec.*.secret, kind: Secret}
        - {at: spec.pvPool.storageClass, kind: StorageClass.storage.k8s.io}
  NamespaceStore:
    order:
      references:
        - {kind: NooBaa}
        - {at: spec.*.secret, kind: Secret}
        - {at: spec.nsfs.pvcName, kind: PersistentVolumeClaim}
  BucketClass:
    order:
      references:
        # An application's class may sit in its own namespace, and use the stores of the system's.
        - {kind: NooBaa, namespace: nearest}
        - {at: "spec.placementPolicy.tiers[].backingStores[]", kind: BackingStore, namespace: nearest}
        - {at: spec.namespacePolicy.single.resource, kind: NamespaceStore, namespace: nearest}
        - {at: "spec.namespacePolicy.multi.readResources[]", kind: NamespaceStore, namespace: nearest}
        - {at: spec.namespacePolicy.multi.writeResource, kind: NamespaceStore, namespace: nearest}
        - {at: spec.namespacePolicy.cache.hubResource, kind: NamespaceStore, namespace: nearest}
        - {at: spec.vectorPolicy.resource, kind: NamespaceStore, namespace: nearest}
        - {at: spec.archivePolicy.deepArchiveResource, kind: NamespaceStore, namespace: nearest}
  NooBaaAccount:
    order:
      references:
        - {kind: NooBaa}
        - {at: spec.default_resource, kind: BackingStore, optional: true}
        - {at: spec.default_resource, kind: NamespaceStore, optional: true}
      produces:
        - {kind: Secret, name: "noobaa-account-{name}"}
  ObjectBucketClaim:
    group: objectbucket.io
    order:
      references:
        - {at: spec.storageClassName, kind: StorageClass.storage.k8s.io}
        - {at: spec.additionalConfig.bucketclass, kind: BucketClass.noobaa.io, namespace: nearest}
      produces:
        - {kind: Secret}
        - {kind: ConfigMap}
