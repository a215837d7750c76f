"""The one way to build a graph. Every lowering adds its nodes to a `builder.Builder`.

A file's `Collector` only keeps them. Source asks for shapes on the way, so its `tracer.Tracer`
propagates each as it comes. Nothing is imported here, since a file needs only `builder`.
"""
