name: MetalLB
groups: [metallb.io]
kinds:
  # Its status holds counters only.
  IPAddressPool: &statusless {health: {statusless: true}}
  L2Advertisement: *statusless
  BGPAdvertisement: *statusless
  BGPPeer: *statusless
  BFDProfile: *statusless
  Community: *statusless
