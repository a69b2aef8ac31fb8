name: strimzi
groups: [kafka.strimzi.io]
order:
  packages: [strimzi-kafka-operator, strimzi-cluster-operator, amq-streams]
kinds:
  Kafka:
    order:
      produces:
        - {kind: Secret, name: "{name}-cluster-ca-cert"}
        - {kind: Secret, name: "{name}-clients-ca-cert"}
        - {kind: Service, name: "{name}-kafka-bootstrap"}
  KafkaNodePool:
    order:
      awaited: false
      references:
        - {at: &cluster "metadata.labels[strimzi.io/cluster]", kind: Kafka, reverse: true, optional: true}
  KafkaTopic:
    order: &in-kafka
      references:
        - {at: *cluster, kind: Kafka, namespace: nearest}
  KafkaRebalance:
    order: *in-kafka
  KafkaUser:
    order:
      references:
        - {at: *cluster, kind: Kafka, namespace: nearest}
      produces:
        - {kind: Secret}
  KafkaConnector:
    order:
      references:
        - {at: *cluster, kind: KafkaConnect}
