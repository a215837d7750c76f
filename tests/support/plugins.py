"""A plugin as pip would leave it, in a folder to put on the path."""


def install_plugin(folder, name, source):
    metadata = folder / f"{name}-1.0.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(f"[shapelint.rules]\n{name} = {name}\n")
    (folder / f"{name}.py").write_text(source)
    return str(folder)
