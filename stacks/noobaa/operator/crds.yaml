# The NooBaa stand-in's CRDs: NooBaa's kinds and field names, but only the few fields that the story needs.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: noobaas.noobaa.io
spec:
  group: noobaa.io
  scope: Namespaced
  names: {kind: NooBaa, plural: noobaas, shortNames: [nb]}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Phase, type: string, jsonPath: .status.phase}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                image: {type: string}
                dbStorageClass: {type: string}
                pvPoolDefaultStorageClass: {type: string}
                manualDefaultBackingStore: {type: boolean}
                cleanupPolicy:
                  type: object
                  properties:
                    allowNoobaaDeletion: {type: boolean}
                    confirmation: {type: string}
            status:
              type: object
              properties:
                phase: {type: string}
                observedGeneration: {type: integer}
                conditions:
                  type: array
                  items: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: backingstores.noobaa.io
spec:
  group: noobaa.io
  scope: Namespaced
  names: {kind: BackingStore, plural: backingstores}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Phase, type: string, jsonPath: .status.phase}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [type]
              properties:
                type: {type: string}
                pvPool:
                  type: object
                  required: [numVolumes]
                  properties:
                    numVolumes: {type: integer}
                    storageClass: {type: string}
                    resources: {type: object, x-kubernetes-preserve-unknown-fields: true}
                s3Compatible:
                  type: object
                  required: [endpoint, targetBucket, secret]
                  properties:
                    endpoint: {type: string}
                    targetBucket: {type: string}
                    secret:
                      type: object
                      properties:
                        name: {type: string}
                        namespace: {type: string}
            status:
              type: object
              properties:
                phase: {type: string}
                mode:
                  type: object
                  properties:
                    modeCode: {type: string}
                conditions:
                  type: array
                  items: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: bucketclasses.noobaa.io
spec:
  group: noobaa.io
  scope: Namespaced
  names: {kind: BucketClass, plural: bucketclasses}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Phase, type: string, jsonPath: .status.phase}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                placementPolicy:
                  type: object
                  properties:
                    tiers:
                      type: array
                      items:
                        type: object
                        properties:
                          placement: {type: string, enum: [Spread, Mirror]}
                          backingStores: {type: array, items: {type: string}}
            status:
              type: object
              properties:
                phase: {type: string}
                mode: {type: string}
                conditions:
                  type: array
                  items: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: objectbucketclaims.objectbucket.io
spec:
  group: objectbucket.io
  scope: Namespaced
  names: {kind: ObjectBucketClaim, plural: objectbucketclaims, shortNames: [obc]}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Phase, type: string, jsonPath: .status.phase}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [storageClassName]
              properties:
                storageClassName: {type: string}
                generateBucketName: {type: string}
                bucketName: {type: string}
                objectBucketName: {type: string}
                additionalConfig: {type: object, additionalProperties: {type: string}}
            status:
              type: object
              properties:
                phase: {type: string}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: objectbuckets.objectbucket.io
spec:
  group: objectbucket.io
  scope: Cluster
  names: {kind: ObjectBucket, plural: objectbuckets, shortNames: [ob]}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Phase, type: string, jsonPath: .status.phase}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [storageClassName]
              properties:
                storageClassName: {type: string}
                reclaimPolicy: {type: string}
                claimRef: {type: object, additionalProperties: {type: string}}
                additionalState: {type: object, additionalProperties: {type: string}}
                endpoint:
                  type: object
                  properties:
                    bucketHost: {type: string}
                    bucketPort: {type: integer}
                    bucketName: {type: string}
            status:
              type: object
              properties:
                phase: {type: string}
