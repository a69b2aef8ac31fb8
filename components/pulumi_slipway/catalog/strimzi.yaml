name: Strimzi
groups: [kafka.strimzi.io]
holdsData: [Kafka, KafkaNodePool, KafkaTopic]
kinds:
  Kafka:
    timeout: 20m
    health:
      # Ready stays True across an upgrade of the operator, while the brokers roll.
      operatorVersion: "{status.operatorLastSuccessfulVersion}"
      parts:
        - {}
        - {group: "", kind: Pod, labels: {strimzi.io/cluster: "{metadata.name}", strimzi.io/kind: Kafka}}
      produces:
        - {kind: Secret, name: "{metadata.name}-cluster-ca-cert"}
  # A pool has no readiness of its own; its Kafka reports on its nodes.
  KafkaNodePool:
    health: {statusless: true}
  KafkaConnect:
    timeout: 20m
    health:
      parts:
        - {group: "", kind: Pod, labels: {strimzi.io/cluster: "{metadata.name}", strimzi.io/kind: KafkaConnect}}
  KafkaTopic:
    health: {parts: []}
  KafkaUser:
    health:
      parts: []
      produces:
        - {kind: Secret, name: "{status.secret|metadata.name}", when: {spec.authentication.type: [tls, scram-sha-512]}}
order:
  packages: [strimzi-kafka-operator, strimzi-cluster-operator, amq-streams]
  kinds:
    Kafka:
      produces:
        - {kind: Secret, name: "{name}-cluster-ca-cert"}
        - {kind: Secret, name: "{name}-clients-ca-cert"}
        - {kind: Service, name: "{name}-kafka-bootstrap"}
    KafkaNodePool:
      awaited: false
      references:
        - {at: &cluster "metadata.labels[strimzi.io/cluster]", kind: Kafka, reverse: true, optional: true}
    KafkaTopic: &in-kafka
      references:
        - {at: *cluster, kind: Kafka, namespace: nearest}
    KafkaRebalance: *in-kafka
    KafkaUser:
      references:
        - {at: *cluster, kind: Kafka, namespace: nearest}
      produces:
        - {kind: Secret}
    KafkaConnector:
      references:
        - {at: *cluster, kind: KafkaConnect}
