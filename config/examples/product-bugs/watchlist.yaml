# Fictional. Customers' tickets against the changelog, which alone can confirm a bug.
name: product-bugs
notify: on_change
required_sources: [changelog]
labels:
  established: confirmed by the changelog
  attributed: reported by several customers
  unverified: reported by one customer
  contradicted: contradicted by the changelog
claims:
  - {id: export, claim: CSV export drops the last row.}
  - {id: login, claim: The login page freezes in Safari.}
  - {id: dark, claim: Dark mode has been removed.}
  - {id: sync, claim: Calendar sync creates duplicate events.}
