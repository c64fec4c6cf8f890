"""Licences as people write them."""

OPEN = [
    *("CC BY 4.0", "cc-by-nc-sa", "CCBYNC4.0", "CC BY-SA v3", "CC0-1.0", "Public Domain", "MIT"),
    *("Attribution-NonCommercial 4.0 International", "Apache License, Version 2.0", "ODbL 1.0"),
    "https://creativecommons.org/licenses/by-nc/4.0/deed.fr",
]
FORBIDDING = [
    *("CC BY-ND", "cc_by_nc_nd_4.0", "CCBYNCND", "BY-NC-ND 3.0 DE", "CC BY–NC–ND", "CC-ND"),
    *("Attribution-NoDerivatives", "https://creativecommons.org/licenses/by-nc-nd/4.0/"),
    *("© 2004 The Council. ALL RIGHTS RESERVED.", "Tous droits réservés", "© Council 2004"),
    *("Todos los derechos reservados", "Все права защищены", "research only, do not redistribute"),
    *("Not for publication", "CC BY 4.0, no AI training", "Pas de Modification", "In Copyright"),
    *("Restricted", "CONFIDENTIAL!", "on request", "Permission pending", "consent was withdrawn"),
    *("No permission", "For personal use only", "Don't release", "Ne pas diffuser", "No difundir"),
    *("Não divulgar", "nicht veröffentlichen", "Не распространять", "permission required"),
    *("ВСЕ ПРАВА ЗАЩИЩЕНЫ", "Не Публиковать"),
    *("Restricted access", "No access", "Protected", "Accès restreint", "Acceso restringido"),
    *("Embargoed until 2030", "embargo until 1 May 2030", "Fermé", "ЗАКРЫТЫЙ доступ", "Tertutup"),
]
PROSE = ["research use, see Godard et al. 2017", "given by Ndongo and kin", "© Council, CC BY 4.0"]
PROSE += ["Restricted to non-commercial use", "No permission needed", "With the speakers' consent"]
PROSE += ["© Council\nCC BY 4.0"]
