package audit

import (
	"io/fs"
	"os"
)

// macAdminGroup owns Homebrew's folders and /Applications. Its members can become root anyway.
const macAdminGroup = 80

// user is the owner of the home folder.
func (d *disk) user() uint32 {
	at, err := d.locate(d.home)
	if err != nil {
		return 0
	}
	uid, _, _ := ownerOf(at.info)
	return uid
}

// executable reports whether the audited user may run a file. The user's groups are not known, so any group counts.
func (d *disk) executable(info fs.FileInfo) bool {
	uid, _, known := ownerOf(info)
	switch user := d.user(); {
	case !known:
		return true
	case user == 0:
		return info.Mode()&0o111 != 0
	case uid == user:
		return info.Mode()&0o100 != 0
	}
	return info.Mode()&0o011 != 0
}

// An exposure is a file or folder through which somebody else can replace a file.
type exposure struct {
	path, how string
	// certain is false for a group, which may have no other member.
	certain bool
}

// exposure returns the worst way in which others can write a file, or nil.
func (d *disk) exposure(at place) *exposure {
	user := d.user()
	worst := exposed(at.path, at.info, user)
	for _, dir := range at.folders {
		info, err := os.Stat(d.host(dir))
		if err != nil || dir == "/" || worst != nil && worst.certain {
			continue
		}
		if e := exposed(dir, info, user); e != nil && (e.certain || worst == nil) {
			worst = e
		}
	}
	return worst
}

func exposed(p string, info fs.FileInfo, user uint32) *exposure {
	uid, gid, known := ownerOf(info)
	switch mode := info.Mode(); {
	case !known:
	case uid != 0 && uid != user:
		return &exposure{p, "belongs to another user", true}
	case mode.IsDir() && mode&fs.ModeSticky != 0:
	case mode&0o002 != 0:
		return &exposure{p, "is writable by every user", true}
	case mode&0o020 != 0 && (!mode.IsDir() || gid != uid && gid != macAdminGroup):
		return &exposure{p, "is writable by its group", gid != uid && gid != macAdminGroup && !mode.IsDir()}
	}
	return nil
}

// rootOnly reports whether only root can write a file. Some clients demand that of managed settings.
func rootOnly(info fs.FileInfo) bool {
	uid, _, known := ownerOf(info)
	return !known || uid == 0 && info.Mode()&0o022 == 0
}
