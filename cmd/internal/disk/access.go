package disk

import "io/fs"

// An Owner is a file's user and group. The Sys method of a replayed file returns one, if its machine had owners.
type Owner struct {
	User  uint32 `json:"uid"`
	Group uint32 `json:"gid"`
}

// OwnerOf returns nil where files have no owners.
func OwnerOf(info fs.FileInfo) *Owner {
	if uid, gid, known := ownerOf(info); known {
		return &Owner{uid, gid}
	}
	return nil
}

func ownerOf(info fs.FileInfo) (uid, gid uint32, known bool) {
	if owner, ok := info.Sys().(Owner); ok {
		return owner.User, owner.Group, true
	}
	return systemOwner(info)
}

// macAdminGroup owns Homebrew's folders and /Applications. Its members can become root anyway.
const macAdminGroup = 80

// user is the owner of the home folder.
func (d *Disk) user() uint32 {
	at, err := d.Locate(d.Home)
	if err != nil {
		return 0
	}
	uid, _, _ := ownerOf(at.Info)
	return uid
}

// Executable reports whether the user may run a file. The user's groups are not known, so any group counts.
func (d *Disk) Executable(info fs.FileInfo) bool {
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

// An Exposure is a file or folder through which somebody else can replace a file.
type Exposure struct {
	Path, How string
	// Certain is false for a group, which may have no other member.
	Certain bool
}

// Exposure returns the worst way in which others can write a file, or nil.
func (d *Disk) Exposure(at Place) *Exposure {
	user := d.user()
	worst := exposed(at.Path, at.Info, user)
	for _, dir := range at.folders {
		info := d.entry(dir).Info
		if info == nil || dir == "/" || worst != nil && worst.Certain {
			continue
		}
		if e := exposed(dir, info, user); e != nil && (e.Certain || worst == nil) {
			worst = e
		}
	}
	return worst
}

func exposed(p string, info fs.FileInfo, user uint32) *Exposure {
	uid, gid, known := ownerOf(info)
	switch mode := info.Mode(); {
	case !known:
	case uid != 0 && uid != user:
		return &Exposure{p, "belongs to another user", true}
	case mode.IsDir() && mode&fs.ModeSticky != 0:
	case mode&0o002 != 0:
		return &Exposure{p, "is writable by every user", true}
	case mode&0o020 != 0 && (!mode.IsDir() || gid != uid && gid != macAdminGroup):
		return &Exposure{p, "is writable by its group", gid != uid && gid != macAdminGroup && !mode.IsDir()}
	}
	return nil
}

// RootOnly reports whether only root can write a file. Some clients demand that of managed settings.
func RootOnly(info fs.FileInfo) bool {
	uid, _, known := ownerOf(info)
	return !known || uid == 0 && info.Mode()&0o022 == 0
}

// OwnedByRoot reports whether a file belongs to root, or lies where files have no owners.
func OwnedByRoot(info fs.FileInfo) bool {
	uid, _, _ := ownerOf(info)
	return uid == 0
}
