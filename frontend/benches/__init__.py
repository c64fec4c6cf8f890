"""What the workbench shows and asks for each queue.

Each module has `listed(request, rows)` and `shown(request, row)`, which give a template's context,
and `answer(request, row)`, which reads a posted form for `review.answers`.
"""
