{{/* What the policies on wrappers share with those on objects that are queued with no wrapper. */}}
{{- define "mcad.timeLimits" -}}
# The annotation mcad.dev/time-limit in seconds, now and before. 0 stands for none.
# Each form becomes days and a Go duration: `1d12h`, Slurm's `1-12:00:00`, and `12h`.
- name: limits
  expression: >-
    [object, oldObject].map(o, o.metadata.?annotations[?'mcad.dev/time-limit'].orValue('').trim())
    .map(text, text.matches('^[0-9]+:[0-9]+:[0-9]+$') ? '0-' + text : text)
    .map(text, !text.matches('^[0-9]{1,5}-[0-9]{1,6}(:[0-5]?[0-9]){0,2}$') ? text :
    (text + ':0:0:').replace('-', 'd').replace(':', 'h', 1).replace(':', 'm', 1).split(':')[0] + 's')
    .map(text, text.matches('^([0-9]{1,5}([.][0-9]+)?d)?([0-9]{1,6}([.][0-9]+)?(ms|s|m|h)){0,4}$') ? text : '')
    .map(text, (text.contains('d') ? text : '0d' + text).split('d'))
    .map(parts, double(parts[0]) * 86400.0 + double(duration(parts[1] + '0s').getSeconds()))
{{- end }}

{{- define "mcad.traceChanges" -}}
- name: submitter-or-trace-changes
  expression: >-
    ['mcad.dev/submitter', 'mcad.dev/trace'].exists(key,
    object.metadata.?annotations[?key].orValue('') !=
    (request.operation == 'CREATE' ? '' : oldObject.metadata.?annotations[?key].orValue('')))
{{- end }}

{{- define "mcad.marksRestored" -}}
object.metadata.?labels[?'velero.io/restore-name'].hasValue() && (request.operation == 'CREATE' || !oldObject.metadata.?labels[?'velero.io/restore-name'].hasValue())
{{- end }}

{{/* They need the variable `creates`. */}}
{{- define "mcad.traceVariables" -}}
# Whoever may act as anyone may name anyone, which a restore from a backup takes.
- name: restores
  expression: authorizer.group('').resource('users').check('impersonate').allowed()
- name: submitter
  expression: string(object.metadata.?annotations[?'mcad.dev/submitter'].orValue(''))
- name: trace
  expression: string(object.metadata.?annotations[?'mcad.dev/trace'].orValue(''))
- name: oldTrace
  expression: string(oldObject.metadata.?annotations[?'mcad.dev/trace'].orValue(''))
- name: lines
  expression: "variables.trace == '' ? [] : variables.trace.split('\\n')"
- name: oldLines
  expression: variables.oldTrace.split('\n').filter(line, line != '')
- name: added
  expression: "variables.creates ? variables.lines : [variables.lines[size(variables.lines) - 1]]"
# Each line is VERSION TIME ACTION FOR USER.
- name: addsOwn
  expression: >-
    size(variables.lines) <= 51 && variables.added.all(line,
    line.matches('^[^ ]{1,40} [0-9T:-]{19}Z (hold|release|requeue|priority=-?[0-9]{1,10}) [^ ]{1,300} .+$') &&
    line.split(' ', 5)[4] == request.userInfo.username)
{{- end }}

{{/* They also need `awaiting` and `mayBeSubmitter`, which follow from what the controller has recorded. */}}
{{- define "mcad.traceValidations" -}}
# Whoever writes wrappers' statuses has the last word on the name anyway. So an array's tasks keep its submitter.
- expression: >-
    !variables.creates || variables.submitter in ['', request.userInfo.username] || variables.restores ||
    (request.resource.resource == 'appwrappers' &&
    authorizer.group(request.resource.group).resource('appwrappers').subresource('status').namespace(request.namespace).check('patch').allowed())
  messageExpression: >-
    'you are ' + request.userInfo.username + ', and cannot submit in the name of another: ' +
    'remove the annotation mcad.dev/submitter, or use kubectl mcad submit'
  reason: Forbidden
- expression: >-
    !variables.creates || variables.addsOwn || variables.restores
  message: >-
    a new job cannot tell what others have done: remove the annotation mcad.dev/trace, or use kubectl mcad submit
  reason: Forbidden
# Once the status has the name, the annotation may go, as it does in a `kubectl replace`.
- expression: >-
    variables.creates ||
    variables.submitter == oldObject.metadata.?annotations[?'mcad.dev/submitter'].orValue('') ||
    variables.mayBeSubmitter
  message: >-
    the annotation mcad.dev/submitter cannot be added or changed, nor removed before the controller has recorded it
  reason: Forbidden
- expression: >-
    variables.creates || variables.trace == variables.oldTrace ||
    (variables.trace == '' ? variables.awaiting == 0 :
    variables.addsOwn && size(variables.lines) > variables.awaiting &&
    variables.added[0].startsWith(oldObject.metadata.resourceVersion + ' ') &&
    ([''] + variables.oldLines + variables.added).join('\n').endsWith('\n' + variables.trace))
  message: >-
    the annotation mcad.dev/trace can only gain a line in your own name, and lose those that the
    controller has recorded: leave it as it is
  reason: Forbidden
{{- end }}
