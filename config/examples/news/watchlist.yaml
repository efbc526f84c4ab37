# Fictional. A news desk: nothing prints as fact on one outlet's word, and the company's own word has no rank.
name: news
trusted: [harbourtimes.example, coastpost.example]
interested: [brinewell.example]
ignore: [dailyspoof.example]
min_record_origins: 2
labels:
  established: confirmed
  attributed: reported
claims:
  - {id: fire, claim: A fire destroyed the Brinewell warehouse.}
  - {id: spill, claim: Brinewell spilled diesel into the river.}
  - {id: strike, claim: Dock workers have voted to strike.}
