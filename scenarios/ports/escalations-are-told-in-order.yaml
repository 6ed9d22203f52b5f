name: Escalations that could not be delivered are told later, oldest first
about: Delivering one does not count for another.
steps:
  - until: { state: running }
  - fault: { call: notify, is: refused, times: 3 }
  - foreign-object
  - until: { call: notify }
  - admin-hold
  - until: { lands: notify, nth: 4 }
  - fault: { call: notify, is: refused }
expect: { told: [foreign-object, admin-hold] }
