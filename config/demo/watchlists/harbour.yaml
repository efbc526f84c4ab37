# Fictional.
name: harbour
primary: [port.example]
trusted: [harbourtimes.example, coastpost.example]
claims:
  - {id: bridge, claim: The Elwick bridge is closed to traffic.}
  - {id: tolls, claim: Tunnel tolls doubled in March., claimant: [drivers.example]}
  - {id: cannery, claim: The Saltmarsh cannery will cut 200 jobs.}
  - {id: beach, claim: The water at Gull Beach is safe for swimming.}
  - {id: whale, claim: A whale was seen in the inner harbour.}
  - {id: lighthouse, claim: The Skerry lighthouse has been sold to a hotel chain.}
  - {id: mayor, claim: Councillors accepted bribes from a casino developer.}
topics:
  - Elwick ferry service
