"""Small metadata files, and a describer over them."""

from pathlib import Path
from tempfile import TemporaryDirectory

from corpus.pipeline.errors import BadFile
from corpus.pipeline.metadata.describe import Defaults, Describer, Terms
from corpus.pipeline.metadata.read import read_metadata


def read(path, content):
    with TemporaryDirectory() as folder:
        file = Path(folder, "file")
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_metadata(file, path)


def describer(metadata, paths, terms=None, **defaults):
    """`metadata` maps each metadata file's path to its content."""
    statements, unreadable = [], []
    for path, content in metadata.items():
        try:
            statements += read(path, content)
        except BadFile:
            unreadable.append(path)
    return Describer(statements, paths, unreadable, Defaults(**defaults), terms or Terms())


def describe(metadata, path="a.wav", corrections=None, terms=None, **defaults):
    """The description of an archive's only recording."""
    return describer(metadata, [path], terms, **defaults).describe([path], corrections or {})


def access_levels(metadata, paths, terms=None, **defaults):
    """Each path's access, with every file a recording of its own."""
    described = describer(metadata, paths, terms, **defaults)
    return [described.describe([path], {}).access for path in paths]


def imdi(files, name="s1", content="", actors="", keys=""):
    """`files` maps each link to its availability."""
    resources = "".join(
        f"<MediaFile><ResourceLink>{link}</ResourceLink>"
        f"<Access><Availability>{access}</Availability><Description/></Access></MediaFile>"
        for link, access in files.items()
    )
    return f"""<METATRANSCRIPT xmlns="http://www.mpi.nl/IMDI/Schema/IMDI" Type="SESSION"
        ArchiveHandle="hdl:1/{name}@format=imdi"><Session><Name>{name}</Name>
      <MDGroup>
        <Project><Name>River texts</Name></Project><Keys>{keys}</Keys>
        <Content>{content}</Content><Actors>{actors}</Actors>
      </MDGroup>
      <Resources>{resources}</Resources></Session></METATRANSCRIPT>"""


def imdi_corpus(name, links=()):
    members = "".join(f"<CorpusLink>{link}</CorpusLink>" for link in links)
    return f"""<METATRANSCRIPT Type="CORPUS" ArchiveHandle="hdl:1/corpus"><Corpus>
      <Name>{name}</Name><MDGroup><Actors>
        <Actor><Role>Collection Steward</Role><Name>Test Steward</Name></Actor>
      </Actors></MDGroup>{members}</Corpus></METATRANSCRIPT>"""


def opex(inner="", security="open"):
    return f"""<o:OPEXMetadata xmlns:o="http://www.openpreservationexchange.org/opex/v1.2">
      <o:Properties><o:SecurityDescriptor>{security}</o:SecurityDescriptor></o:Properties>
      <o:DescriptiveMetadata>{inner}</o:DescriptiveMetadata></o:OPEXMetadata>"""


def cmdi(profile, files=()):
    proxies = "".join(
        f'<ResourceProxy id="r{number}"><ResourceType>Resource</ResourceType>'
        f'<ResourceRef lat:localURI="{name}">hdl:1/{number}</ResourceRef></ResourceProxy>'
        for number, name in enumerate(files)
    )
    return f"""<CMD xmlns="http://www.clarin.eu/cmd/1" xmlns:lat="http://lat.mpi.nl/">
      <Header><MdSelfLink>hdl:1/record</MdSelfLink>
        <MdCollectionDisplayName>Hill texts</MdCollectionDisplayName></Header>
      <Resources><ResourceProxyList>{proxies}</ResourceProxyList></Resources>
      <Components>{profile}</Components></CMD>"""
