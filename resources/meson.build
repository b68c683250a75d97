gnome = import('gnome')

resources = []
foreach name : ['frame'] + workbenches
  resources += gnome.compile_resources(name + '-resources', name + '.gresource.xml',
                                       c_name: 'sv_' + name)
endforeach

subdir('desktop')
