# `ninja solvarium-pot` makes the template, and `ninja solvarium-update-po` merges it into each
# language. A new source changes some meson.build, so this search runs again and misses none.
marked_sources = run_command('sh', '-c', 'cd .. && find app/main.c ui engine -name "*.[ch]" | sort',
                             check: true).stdout().split()

i18n = import('i18n')
i18n.gettext('solvarium', preset: 'glib', args: marked_sources)
