name: metallb
groups: [metallb.io]
order:
  packages: [metallb, metallb-operator]
  extends:
    Service:
      references:
        - {kind: IPAddressPool.metallb.io, namespace: nearest, needs: exists, when: {spec.type: LoadBalancer}}
kinds:
  L2Advertisement:
    order:
      references:
        - {at: "spec.ipAddressPools[]", kind: IPAddressPool}
  BGPAdvertisement:
    order:
      references:
        - {at: "spec.ipAddressPools[]", kind: IPAddressPool}
        - {at: "spec.peers[]", kind: BGPPeer}
        # An alias in spec.communities may come from any of them.
        - {kind: Community, when: {"spec.communities[]": "*"}}
  BGPPeer:
    order:
      references:
        - {at: spec.bfdProfile, kind: BFDProfile}
        - {at: spec.passwordSecret, kind: Secret}
