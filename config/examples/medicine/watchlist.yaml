# Fictional drugs and papers. Two independent papers must agree, and a reviewer signs before a claim prints as fact.
name: medicine
trusted: [journal-a.example, journal-b.example]
min_record_origins: 2
required_sources: [papers]
sign_off: true
labels:
  established: replicated
  unverified: single report
  unsupported: no usable study
claims:
  - {id: pressure, claim: Zorbamine lowers blood pressure.}
  - {id: migraine, claim: Velatrin prevents migraine.}
  - {id: memory, claim: Quorazole improves memory.}
